#include "analysis/status/verdict.hpp"

#include "lostrow/model/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace lostrow::analysis::states {
namespace {

/// A run that lasts this long is taken to have worked. Waits for a connection or a lock end sooner.
constexpr Micros working_run = 15 * one_minute;
/// From a run's last error to its end, and between the errors of one cascade.
constexpr Micros longest_shutdown = 5 * one_minute;
constexpr Micros longest_pause_in_cascade = one_minute;
constexpr std::size_t longest_cascade = 200;
constexpr Micros widest_zone_offset = 14 * one_hour;

/// 0 if either time is unknown.
Micros between(const std::optional<Moment>& from, const std::optional<Moment>& to) {
    return from && to ? elapsed(*from, *to) : 0;
}

/// ` at 2025-03-11 08:06:51`, or nothing.
std::string with_time(std::string_view preposition, const std::optional<Moment>& time) {
    return time ? fmt::format(" {} {}", preposition, format_readable(time->local)) : "";
}

/// The errors that lead up to the end of a run, in order.
std::vector<Place> last_errors(const History& history, const Run& run, Micros longest_wait) {
    std::vector<Place> cascade;
    for (std::size_t later = 0; const std::optional<Place> found = history.error_before(later); ++later) {
        const Place& error = *found;
        const Micros before_end = between(error.time, run.end.time);
        if (before_end < -longest_pause_in_cascade || (before_end < 0 && &run != &history.runs.back())) {
            continue;
        }
        const bool is_linked = cascade.empty() ? before_end <= longest_wait
                                               : between(error.time, cascade.back().time) <= longest_pause_in_cascade;
        // A line with no time is part of the end only if no timed line follows it.
        const bool is_earlier = !error.time && run.end.time && error.line.line < run.end.line.line && cascade.empty() &&
                                run.ending == Ending::ongoing;
        if (!is_linked || is_earlier || before_end > 2 * longest_shutdown || cascade.size() == longest_cascade ||
            (run.shows_start && between(run.begin.time, error.time) < 0)) {
            break;
        }
        cascade.push_back(error);
    }
    std::ranges::reverse(cascade);
    return cascade;
}

/// The runs that failed since the task last worked, the latest first.
std::vector<const Run*> failures_before(const History& history, std::size_t end) {
    std::vector<const Run*> failed;
    for (const Run& run : std::views::reverse(std::views::take(history.runs, static_cast<std::ptrdiff_t>(end)))) {
        if (run.has_failed()) {
            failed.push_back(&run);
        }
        if (between(run.begin.time, run.end.time) >= working_run) {
            break;
        }
    }
    return failed;
}

class LogJudge {
public:
    LogJudge(const std::string& name, const History& history, const std::optional<Moment>& logs_end)
        : name_(name), history_(history), last_(history.runs.back()),
          logs_end_(logs_end && between(last_.end.time, logs_end) >= 0 ? logs_end : last_.end.time) {}

    Verdict judge() && {
        if (last_.has_failed()) {
            judge_failure();
        } else if (last_.ending == Ending::orderly) {
            judge_stop();
        } else if (last_.ending == Ending::ongoing) {
            judge_open_run();
        } else {
            verdict_.sentences = fmt::format("The logs do not show whether {} went on after its last line{}.", name_,
                                             with_time("at", last_.end.time));
            verdict_.evidence = {last_.end.line};
        }
        return std::move(verdict_);
    }

private:
    /// Notes these failures as the reason for the state, and returns how many attempts they were.
    std::int64_t note_failures(const std::vector<const Run*>& failed) {
        const auto note = [&](const Run& run, std::vector<Evidence>& lines) {
            const std::vector<Place> errors = last_errors(history_, run, longest_shutdown);
            std::ranges::transform(errors, std::back_inserter(lines), &Place::line);
            lines.push_back(run.end.line);
            const Place first = run.first_failure.value_or(errors.empty() ? run.end : errors.front());
            lines.push_back(first.line);
            return first;
        };
        const Place latest = note(*failed.front(), verdict_.failure_lines);
        const Place first = failed.size() > 1 ? note(*failed.back(), verdict_.earlier_failure_lines) : latest;
        verdict_.since = first.time;
        verdict_.last_failure = {latest.time, failed.front()->end.time};
        for (const Evidence& line : {first.line, latest.line, failed.front()->end.line}) {
            if (std::ranges::count(verdict_.evidence, line) == 0) {
                verdict_.evidence.push_back(line);
            }
        }
        return std::ssize(failed) - 1 + failed.front()->attempts;
    }

    std::string repeated_failure(std::int64_t attempts) const {
        return fmt::format(
            "{} has failed {} times{}{}.", name_, with_commas(attempts), with_time("since", verdict_.since),
            with_time("and last at", verdict_.last_failure.end).insert(0, verdict_.last_failure.end ? "," : ""));
    }

    void judge_failure() {
        const std::vector<const Run*> failed = failures_before(history_, history_.runs.size());
        const std::int64_t attempts = note_failures(failed);
        const Micros down = between(last_.end.time, logs_end_);
        // Where nothing says that it will try again, a wait much longer than the one before shows that it gave up.
        const Micros last_wait = failed.size() > 1 ? between(failed[1]->end.time, last_.end.time) : 0;
        const bool goes_on = last_.restarts.value_or(down <= std::max(working_run, 3 * last_wait));
        verdict_.state = attempts > 1 && goes_on ? TaskState::retrying : TaskState::failed;
        const std::string_view how =
            last_.ending == Ending::crashed ? "crashed" : (last_.ending == Ending::killed ? "was killed" : "failed");
        verdict_.sentences = attempts > 1 ? repeated_failure(attempts)
                                          : fmt::format("{} {}{}.", name_, how, with_time("at", verdict_.since));
        if (last_.restarts) {
            verdict_.sentences += *last_.restarts ? " It tries again by itself." : " It will not go on by itself.";
        } else if (down >= one_minute) {
            verdict_.sentences +=
                fmt::format(" It had not started again when its logs end, {} later.", format_duration(down));
        }
    }

    void judge_stop() {
        verdict_ = {.state = TaskState::stopped,
                    .since = last_.end.time,
                    .sentences = fmt::format("{} came to an orderly stop{}.", name_, with_time("at", last_.end.time)),
                    .evidence = {last_.end.line}};
        if (const std::vector<const Run*> failed = failures_before(history_, history_.runs.size()); !failed.empty()) {
            verdict_.sentences =
                fmt::format("{} was stopped{}, soon after a start. It had failed{}.", name_,
                            with_time("at", last_.end.time), with_time("at", failed.front()->end.time));
            verdict_.evidence.push_back(failed.front()->end.line);
        }
    }

    void judge_open_run() {
        const Micros age = between(last_.begin.time, logs_end_);
        const std::vector<const Run*> failed =
            age < working_run ? failures_before(history_, history_.runs.size() - 1) : std::vector<const Run*>();
        const bool ends_on_error = between(last_.end.time, logs_end_) <= longest_pause_in_cascade &&
                                   !last_errors(history_, last_, one_second).empty();
        if (failed.size() > 1 &&
            (ends_on_error || age <= std::max(one_minute, 2 * between(failed[0]->begin.time, failed[0]->end.time)))) {
            verdict_.state = TaskState::retrying;
            verdict_.sentences = repeated_failure(note_failures(failed));
            verdict_.sentences += fmt::format(" It started again{}, too late for the logs to show whether it works.",
                                              with_time("at", last_.begin.time));
        } else if (ends_on_error) {
            note_failures({&last_});
            verdict_.sentences =
                fmt::format("The logs {} an error{}, and do not show whether {} went on.",
                            last_.end.time ? "end on" : "have", with_time("at", verdict_.since), name_);
            verdict_.since.reset();
        } else if (!last_.end.time) {
            verdict_.sentences = fmt::format("The logs have no times, and show no stop or failure of {}.", name_);
        } else {
            judge_running(failed);
        }
    }

    void judge_running(const std::vector<const Run*>& failed) {
        verdict_ = {.state = TaskState::running,
                    .since = last_.shows_start ? last_.begin.time : std::nullopt,
                    .evidence = {last_.end.line}};
        verdict_.sentences = fmt::format("{} was running when its logs end{}.", name_, with_time("at", logs_end_));
        if (verdict_.since) {
            verdict_.sentences += fmt::format(" It started{}{}.", with_time("at", verdict_.since),
                                              failed.empty() ? "" : ", after a failure");
            if (last_.begin.line != last_.end.line) {
                verdict_.evidence.push_back(last_.begin.line);
            }
        }
        if (const Micros silence = between(last_.end.time, logs_end_); silence >= one_hour) {
            verdict_.sentences += fmt::format(" Its own last message is {} older than that.", format_duration(silence));
        }
    }

    const std::string& name_;
    const History& history_;
    const Run& last_;
    std::optional<Moment> logs_end_;
    Verdict verdict_;
};

/// Whether the logs have a time at which the listing could have been taken.
bool ever_was(const History& history, TaskState state) {
    return std::ranges::any_of(history.runs, [&](const Run& run) {
        return state == TaskState::running || run.ending == Ending::unknown ||
               (state == TaskState::stopped ? run.ending == Ending::orderly : run.has_failed());
    });
}

bool is_newer(const Listing& listing, const History& history) {
    const std::optional<Moment>& taken = listing.place.time;
    const std::optional<Moment>& logged = history.runs.back().end.time;
    const Micros margin = taken && logged && taken->utc && !logged->utc ? widest_zone_offset : 0;
    // A listing's times may be to the minute. One that is as late as the last start, and shows an end, is later.
    const bool ends_last_run = listing.state != TaskState::running && history.runs.back().ending == Ending::ongoing &&
                               history.runs.back().shows_start && taken &&
                               between(history.runs.back().begin.time, taken) > margin - one_minute;
    return between(logged, taken) > margin || ends_last_run || !ever_was(history, listing.state);
}

} // namespace

Verdict verdict_of_logs(const std::string& name, const History& history, const std::optional<Moment>& logs_end) {
    return LogJudge(name, history, logs_end).judge();
}

void weigh_listing(const std::string& name, const Listing& listing, const History* history, Verdict& verdict) {
    const auto has_failed = [](TaskState state) { return state <= TaskState::retrying; };
    const std::string shown = fmt::format("{} shows {} as {}", listing.shown_by, name, name_of(listing.state));
    if (listing.state == verdict.state || (has_failed(listing.state) && has_failed(verdict.state))) {
        verdict.evidence.push_back(listing.place.line);
    } else if (history == nullptr || verdict.state == TaskState::unknown || is_newer(listing, *history)) {
        const std::string before =
            history == nullptr ? " No log of it is here." : " Its logs end earlier: " + verdict.sentences;
        if (!has_failed(listing.state)) {
            verdict.failure_lines.clear();
        }
        verdict.failure_lines.push_back(listing.place.line);
        verdict.state = listing.state;
        verdict.since = listing.since;
        verdict.sentences = shown + with_time("since", listing.since) +
                            (listing.since && listing.since->utc == listing.since->local ? " UTC." : ".") + before;
        verdict.evidence.insert(verdict.evidence.begin(), listing.place.line);
    } else {
        verdict.sentences += " " + shown + ", but nothing shows that this is newer than the logs.";
        verdict.evidence.push_back(listing.place.line);
    }
}

} // namespace lostrow::analysis::states
