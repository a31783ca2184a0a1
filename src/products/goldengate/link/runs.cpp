#include "products/goldengate/link/runs.hpp"

#include "lostrow/model/text.hpp"

namespace lostrow::link::goldengate {
namespace {

constexpr unsigned sign_banner = 1U;
constexpr unsigned sign_starting = 2U;
constexpr unsigned sign_started = 4U;
/// Some releases write no matching line at a stop, so this one never proves a crash.
constexpr unsigned sign_discard_file = 8U;

/// How long after its first sign a start may show another, other than "started".
constexpr Micros start_spread = 5 * one_minute;
/// A new process writes a few messages before it says that it is starting.
constexpr Micros preamble_length = one_minute;

} // namespace

RunTracker::RunTracker(store::Database& db, std::string task)
    : db_(db), task_(std::move(task)),
      rolls_reports_over_(
          db.integer(R"(SELECT 1 FROM gg_configuration c CROSS JOIN gg_parameter p ON p.configuration = c.id
                                        WHERE c.task = ? AND p.name = 'REPORTROLLOVER')",
                     task_)
              .has_value()) {}

/// RORD003, RORDA00 and RORDM00 start and stop under their group's parameter file, also in mid-run.
bool RunTracker::is_thread(const Sighting& seen) const {
    const std::string group = seen.attribute("group");
    return seen.is_thread_file ||
           (!task_.empty() && group.size() == task_.size() + 3 && group.starts_with(task_) && is_digit(group.back()));
}

unsigned RunTracker::start_sign(const Sighting& seen) const {
    const unsigned sign = seen.kind == "process.launched"   ? sign_banner
                          : seen.kind == "process.starting" ? sign_starting
                          : seen.kind == "process.started"  ? sign_started
                          : seen.kind == "discards.opened"  ? sign_discard_file
                                                            : 0;
    return sign != 0 && seen.is_own() && !is_thread(seen) ? sign : 0;
}

/// REPORTROLLOVER starts a new report, with a banner, in the same process.
bool RunTracker::is_rollover(const Sighting& seen) const {
    if (run_->error_log && seen.when &&
        db_.integer("SELECT last_us > ? FROM source WHERE id = ?", seen.when->local + start_spread, *run_->error_log) ==
            1) {
        return !db_.integer(R"(SELECT 1 FROM events WHERE kind IN ('process.starting', 'process.started') AND task = ?
                               AND seq > ? AND abs(coalesce(utc_us - ?, local_us - ?)) <= ?)",
                            task_, seen.seq, seen.when->utc, seen.when->local, start_spread);
    }
    return run_->pid && run_->pid == seen.number("pid") && (rolls_reports_over_ || seen.attribute("echoed") != "1");
}

bool RunTracker::begins_run(const Sighting& seen) const {
    const unsigned sign = start_sign(seen);
    if (sign == 0 || !run_) {
        return sign != 0;
    }
    const bool is_repeat = (run_->start_signs & sign) != 0;
    if (!run_->ending.empty()) {
        return is_repeat || between(run_->end, seen) > 0 || run_->start_signs == 0;
    }
    const Micros age = between(run_->start, seen);
    if (sign == sign_discard_file) {
        return false;
    }
    if (run_->start_signs == 0) {
        return age > (sign == sign_started ? 30 * one_minute : preamble_length) &&
               !(sign == sign_banner && is_rollover(seen));
    }
    if (is_repeat && sign != sign_banner) {
        return age > 30 * one_second || seen.attribute("group") == task_;
    }
    if (sign == sign_banner) {
        return age > (is_repeat ? 30 * one_second : start_spread) && !is_rollover(seen);
    }
    return sign == sign_starting && age > start_spread;
}

bool RunTracker::follows_hole(const Sighting& seen) const {
    return seen.when && run_->last.when &&
           db_.integer(R"(SELECT 1 FROM lane l WHERE product = 'goldengate' AND task IS ?1 AND ?3 > (
                              SELECT micros(time) FROM hole WHERE lane = l.id AND end_time >= substr(iso_time(?2), 1, 19)
                                AND micros(end_time) > ?2 ORDER BY end_time))",
                       store::or_null(task_), run_->last.when->local, seen.when->local + 1);
}

void RunTracker::begin(const Sighting& seen) {
    if (run_ && run_->ending.empty()) {
        const bool has_preamble = run_->before_burst && between(run_->burst_start, seen) <= preamble_length;
        run_->end = has_preamble ? *run_->before_burst : run_->last;
        // With no error log, statistics at the end of a report may be its last words or a routine REPORT.
        // Container output does not say whose an abend is.
        const bool is_unsure = (seen.format == "ggserr" && seen.component.empty()) ||
                               run_->start_signs == sign_discard_file || follows_hole(seen) ||
                               (run_->ends_with_statistics && !run_->error_log);
        run_->ending = run_->stop_forced ? "forced" : is_unsure ? "unknown" : "vanished";
    }
    if (run_) {
        write(seen.seq);
    }
    open(seen);
}

void RunTracker::open(const Mark& at) {
    db_.run("INSERT INTO gg_run (task, seq, has_start, end_seq, ending) VALUES (?1, ?2, 0, ?2, 'open')",
            store::or_null(task_), at.seq);
    run_ = Run{.id = db_.last_insert_id(), .start = at, .last = at, .burst_start = at};
}

void RunTracker::observe(const Sighting& seen) {
    if (seen.component == "Capture" || seen.component == "Delivery") {
        role_ = seen.component == "Capture" ? "extract" : "replicat";
    } else if (seen.kind.starts_with("apply.") || seen.kind.starts_with("batch.")) {
        role_ = "replicat";
    }
    const bool is_activity = seen.is_own() && seen.when && seen.format != "gg_discard" && seen.kind != "setting";
    if (!run_ && (is_activity || seen.is_command("kill"))) {
        open(seen);
    }
    if (!run_) {
        return;
    }
    run_->start_signs |= start_sign(seen);
    if (seen.kind == "process.launched") {
        run_->pid = seen.is_thread_file ? run_->pid : seen.number("pid");
        db_.run("INSERT INTO gg_launch VALUES (?, ?, ?)", seen.source_id, seen.line, run_->id);
    }
    if (is_activity) {
        note_activity(seen);
    }
    note_ending(seen);
}

void RunTracker::note_activity(const Sighting& seen) {
    if (between(run_->last, seen) > preamble_length) {
        run_->before_burst = run_->last;
        run_->burst_start = seen;
        run_->ends_with_statistics = false;
    }
    run_->last = seen;
    run_->ends_with_statistics = run_->ends_with_statistics || seen.kind == "report.statistics";
    if (seen.format == "ggserr") {
        run_->error_log = seen.source_id;
    }
}

void RunTracker::note_ending(const Sighting& seen) {
    const auto end_as = [&](std::string_view ending) {
        run_->ending = ending;
        run_->end = seen;
    };
    if (seen.kind == "command.issued") {
        if (seen.when && run_->ending.empty() && seen.is_command("kill")) {
            end_as("killed");
        }
        run_->stop_forced = run_->stop_forced || (seen.when && seen.has("forcestop"));
        return;
    }
    run_->stop_requested = run_->stop_requested || seen.kind == "process.stop_requested";
    // A report has no line for a stop: the request, then the statistics.
    const bool stops = seen.kind == "process.stopped" || seen.kind == "discards.closed" ||
                       (seen.kind == "report.statistics" && run_->stop_requested);
    if (stops && seen.is_own() && !is_thread(seen) && (run_->ending.empty() || run_->ending == "killed")) {
        end_as(run_->stop_forced ? "forced" : "stopped");
    }
}

void RunTracker::abend(const Mark& at) {
    // A process that fails before it can say that it is starting.
    if (run_ && !run_->ending.empty() && between(run_->end, at) > preamble_length) {
        write(at.seq);
        run_.reset();
    }
    if (!run_) {
        open(at);
    }
    if (run_->ending != "abended") {
        run_->ending = "abended";
        run_->end = at;
    }
}

void RunTracker::write(std::optional<std::int64_t> next_seq) {
    const bool is_open = run_->ending.empty();
    db_.run("UPDATE gg_run SET role = ?, has_start = ?, end_seq = ?, ending = ?, next_seq = ? WHERE id = ?",
            store::or_null(role_), static_cast<int>(run_->start_signs != 0), (is_open ? run_->last : run_->end).seq,
            is_open ? std::string("open") : run_->ending, next_seq, run_->id);
}

void RunTracker::finish() {
    if (run_) {
        write(std::nullopt);
    }
}

} // namespace lostrow::link::goldengate
