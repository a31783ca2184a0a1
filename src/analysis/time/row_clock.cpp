#include "analysis/time/row_clock.hpp"

#include "lostrow/analysis/investigation.hpp"

#include <algorithm>
#include <utility>

namespace lostrow::analysis {
namespace {

using Sample = Progress::Sample;

/// A start's own lines may follow its first by this much.
constexpr Micros time_to_start = 10 * one_minute;

/// The samples of one stage. An inferred one gives way to the measured ones around it.
struct StageSamples {
    std::vector<Sample> firm;
    std::vector<Sample> inferred;

    std::vector<Sample> merged() && {
        std::ranges::stable_sort(firm, {}, &Sample::time);
        std::vector<Sample> measured;
        std::ranges::copy_if(firm, std::back_inserter(measured),
                             [](const Sample& sample) { return sample.kind == Progress::Kind::measured; });
        constexpr Micros close = 30 * one_minute;
        std::ranges::copy_if(inferred, std::back_inserter(firm), [&](const Sample& sample) {
            const auto nearby = std::ranges::lower_bound(measured, sample.time - close, {}, &Sample::time);
            return nearby == measured.end() || nearby->time > sample.time + close;
        });
        // A last change that is older than where a latency has just put the task shows only an idle source.
        std::erase_if(firm, [&](const Sample& sample) {
            const auto next = std::ranges::upper_bound(measured, sample.time, {}, &Sample::time);
            const Sample* last = next == measured.begin() ? nullptr : &*std::prev(next);
            return sample.kind == Progress::Kind::position && last != nullptr && sample.time - last->time < close &&
                   sample.time - sample.lag->most < last->time - last->lag->most - one_minute;
        });
        return std::move(firm);
    }
};

std::optional<Moment> moment_in(const store::Statement& row, std::string_view local, std::string_view utc) {
    return row.is_null(local) ? std::nullopt : std::optional(Moment{row.integer(local), 0, row.maybe_integer(utc)});
}

/// The first offset from 0 to `most` at which `holds` does, to the second.
template <class Holds>
std::optional<Micros> first_offset(Micros most, const Holds& holds) {
    Micros low = 0;
    Micros high = 0;
    while (!holds(high)) {
        if (high >= most) {
            return std::nullopt;
        }
        low = std::exchange(high, std::min(std::max(2 * high, one_second), most));
    }
    while (high - low > one_second) {
        const Micros middle = low + std::max((high - low) / 2 / one_second, Micros{1}) * one_second;
        (holds(middle) ? high : low) = middle;
    }
    return high;
}

} // namespace

RowClock::RowClock(Investigation& investigation, const Coverage& coverage)
    : investigation_(investigation), coverage_(coverage) {}

RowClock::RowClock(Investigation& investigation, const RowClock& earlier)
    : investigation_(investigation), coverage_(earlier.coverage_), tracks_(earlier.tracks_),
      partial_witnesses_(earlier.partial_witnesses_) {}

void RowClock::read_tasks() {
    for (const TaskCoverage& task : coverage_.tasks) {
        track_of(task.lane);
    }
}

/// UTC where the task's zone is known, so that a change of clocks is no change of lag.
Micros RowClock::on_axis(const Track& track, const Moment& time) const {
    if (track.logs == nullptr || !track.logs->utc_offset) {
        return time.local;
    }
    return time.utc ? *time.utc
                    : investigation_.clocks()
                          .to_utc(track.logs->source_id, time.local)
                          .value_or(time.local - *track.logs->utc_offset * one_minute);
}

Moment RowClock::shifted(const Track& track, const Moment& time, Micros by) const {
    Moment moved{time.local + by, time.digits, time.utc ? std::optional(*time.utc + by) : std::nullopt};
    if (by != 0 && time.utc && track.logs != nullptr &&
        investigation_.clocks().to_local(track.logs->source_id, *time.utc) == time.local) {
        moved.local = investigation_.clocks().to_local(track.logs->source_id, *moved.utc).value_or(moved.local);
    }
    return moved;
}

std::vector<Progress::Pause> RowClock::pauses_of(const Track& track, std::int64_t lane, std::string_view side) {
    std::vector<Progress::Pause> pauses;
    for (store::Statement row = investigation_.db().query(
             R"(SELECT micros(end_time) AS from_us, end_utc_us AS from_utc_us, micros(next_time) AS to_us,
                       next_utc_us AS to_utc_us, is_last
                FROM (SELECT *, lead(utc_us) OVER (ORDER BY number) AS next_utc_us FROM task_runs WHERE lane = ?1)
                WHERE down_at_end AND captures IS NOT 0
                UNION ALL
                SELECT a.local_us, a.utc_us, (SELECT local_us FROM events WHERE seq = p.end_seq),
                       (SELECT utc_us FROM events WHERE seq = p.end_seq), p.end_seq IS NULL
                FROM task_pause p CROSS JOIN events a ON a.seq = p.seq WHERE p.lane = ?1 AND p.side = ?2)",
             lane, side);
         row.step();) {
        const auto from = moment_in(row, "from_us", "from_utc_us");
        const auto to = moment_in(row, "to_us", "to_utc_us");
        // It may have run in a log that is not here.
        const auto is_inside = [&](const Hole& hole) {
            return elapsed(*from, *hole.when.end) > 0 && elapsed(*hole.when.start, *to) > 0;
        };
        if (from && (to ? track.logs == nullptr || std::ranges::none_of(track.logs->holes, is_inside)
                        : row.is_true("is_last"))) {
            pauses.push_back({on_axis(track, *from), to ? on_axis(track, *to) : endless});
        }
    }
    return pauses;
}

void RowClock::read_samples(Track& track, std::int64_t lane) {
    StageSamples reading;
    StageSamples writing;
    for (store::Statement row = investigation_.db().query(
             R"(SELECT g.seq, g.kind, g.read_lag_us, g.write_lag_us, g.age_us, e.utc_us,
                       coalesce(e.local_us, g.own_us) AS local_us,
                       (SELECT lane FROM event_group WHERE id = p.group_id) AS peer_lane,
                       p.local_us AS peer_us, p.utc_us AS peer_utc_us
                FROM lag_sample g CROSS JOIN event e ON e.seq = g.seq LEFT JOIN event_row p ON p.seq = g.peer_seq
                WHERE g.lane = ? AND coalesce(e.local_us, g.own_us) NOT NULL ORDER BY g.seq, g.kind)",
             lane);
         row.step();) {
        const Moment when = *moment_in(row, "local_us", "utc_us");
        const std::int64_t seq = row.integer("seq");
        const std::string_view kind = row.text("kind");
        Sample sample{.time = on_axis(track, when) - row.integer("age_us"),
                      .kind = kind == "jump"       ? Progress::Kind::jump
                              : kind == "position" ? Progress::Kind::position
                                                   : Progress::Kind::measured};
        const auto read = row.maybe_integer("read_lag_us");
        const auto written = row.maybe_integer("write_lag_us");
        if (const auto peer_time = moment_in(row, "peer_us", "peer_utc_us")) {
            const Lag peer = lag_of(track_of(row.integer("peer_lane")), true, *peer_time);
            // A reader that is ahead of its writer is on another clock.
            if (const Micros wait = elapsed(*peer_time, when); wait >= 0) {
                sample.lag = Lag{peer.least + wait, peer.about + wait, peer.most + wait, seq};
            }
            if (peer.witness == 0 || partial_witnesses_.contains(peer.witness)) {
                partial_witnesses_.insert(seq);
            }
        } else if (const auto lag = written ? written : read) {
            sample.lag = Lag{*lag, *lag, *lag, seq};
        }
        const bool is_jump = sample.kind == Progress::Kind::jump;
        if (!sample.lag && !is_jump) {
            continue;
        }
        (written || is_jump ? writing.firm : writing.inferred).push_back(sample);
        if (read) {
            sample.lag = Lag{*read, *read, *read, seq};
        } else if (written) {
            sample.lag->least = 0; // It reads before it writes, by an unknown margin.
        }
        (read || is_jump ? reading.firm : reading.inferred).push_back(sample);
    }
    track.reading = Progress(std::move(reading).merged(), pauses_of(track, lane, "source"));
    track.writing = Progress(std::move(writing).merged(), pauses_of(track, lane, "target"));
}

RowClock::Track* RowClock::upstream_of(const Track& track) {
    const Hop* feeder = nullptr;
    for (const Hop& hop : coverage_.route.hops) {
        if (track.logs != nullptr && hop.task == track.logs->task) {
            return hop.reads_source || feeder == nullptr ? nullptr : &track_named(feeder->task);
        }
        feeder = hop.has_logs && !hop.only_loads && !hop.task.empty() ? &hop : feeder;
    }
    return nullptr;
}

/// A track that is still being read is up to date at every time, which ends a circle of peers.
RowClock::Track& RowClock::track_of(std::int64_t lane) {
    std::shared_ptr<Track>& slot = tracks_[lane];
    const bool is_new = slot == nullptr;
    Track& track = *(is_new ? slot = std::make_shared<Track>() : slot);
    if (is_new) {
        const auto logs = std::ranges::find(coverage_.tasks, lane, &TaskCoverage::lane);
        track.logs = logs != coverage_.tasks.end() ? &*logs : nullptr;
        read_samples(track, lane);
        track.upstream = upstream_of(track);
        const auto batch = investigation_.db().integer(
            "SELECT min(CAST(value AS INTEGER), 86400) FROM task_settings WHERE name = 'batch_seconds' "
            "AND task IS (SELECT task FROM lane WHERE id = ?)",
            lane);
        track.in_flight = std::max(track.in_flight, batch.value_or(0) * one_second);
    }
    return track;
}

RowClock::Track& RowClock::track_named(std::string_view task) {
    if (const auto known = by_name_.find(task); known != by_name_.end()) {
        return *known->second;
    }
    const auto& tasks = coverage_.tasks;
    const auto logs =
        task.empty() && tasks.size() == 1 ? tasks.begin() : std::ranges::find(tasks, task, &TaskCoverage::task);
    const std::int64_t lane =
        logs != tasks.end() ? logs->lane
                            : investigation_.db().integer("SELECT id FROM lane WHERE task = ?", task).value_or(-1);
    Track& track = track_of(lane);
    by_name_.emplace(task, &track);
    return track;
}

/// A task is at least as far behind as the one that feeds it.
Lag RowClock::lag_of(const Track& track, bool is_reading, const Moment& time, bool after_jumps) const {
    const Progress& progress = is_reading ? track.reading : track.writing;
    const Lag own = after_jumps ? progress.at(on_axis(track, time)) : progress.just_before(on_axis(track, time));
    if (track.upstream == nullptr) {
        return own;
    }
    if (own.witness != 0) {
        // With nothing coming in, it reports no lag.
        const Lag feeder = lag_of(*track.upstream, false, time);
        return feeder.least <= own.most + one_minute ? own : Lag{own.least, feeder.about, feeder.most, feeder.witness};
    }
    const auto fed = [&](Micros wait) { return lag_of(*track.upstream, false, shifted(track, time, -wait)); };
    const Lag likeliest = fed(own.about);
    const Micros about = own.about + likeliest.about;
    return {std::min(about, own.least + (own.least == own.about ? likeliest : fed(own.least)).least), about,
            std::max(about, own.most + (own.most == own.about ? likeliest : fed(own.most)).most), likeliest.witness};
}

Passage RowClock::passage(const TaskCoverage& task, LossStage stage, const Moment& committed) {
    const Track& track = track_of(task.lane);
    const store::Clocks& clocks = investigation_.clocks();
    const auto local = committed.utc ? clocks.to_local(task.source_id, *committed.utc) : committed.local;
    if (!local || !task.period.end) {
        return {};
    }
    const Moment from{*local, 0, committed.utc ? committed.utc : clocks.to_utc(task.source_id, *local)};
    const Micros left = elapsed(from, *task.period.end);
    const bool is_reading = stage == LossStage::capture;
    const auto reached = [&](Micros Lag::* bound) -> std::optional<Moment> {
        const auto wait = first_offset(left, [&](Micros offset) {
            return lag_of(track, is_reading, shifted(track, from, offset)).*bound <= offset;
        });
        return wait && left > -one_second ? std::optional(shifted(track, from, *wait)) : std::nullopt;
    };
    Passage passage{from, reached(&Lag::least), reached(&Lag::about), reached(&Lag::most)};
    const Lag lag = lag_of(track, is_reading, passage.about.value_or(*task.period.end));
    if (store::Statement line = investigation_.db().query(
            "SELECT file, line, (SELECT is_binary FROM source WHERE id = source_id) AS is_binary FROM events "
            "WHERE seq = ?",
            lag.witness);
        line.step()) {
        passage.is_partial = partial_witnesses_.contains(lag.witness);
        passage.evidence = {line.string("file"), line.integer("line"), line.is_true("is_binary")};
    }
    return passage;
}

std::optional<Moment> RowClock::reached_at_end(const TaskCoverage& task) {
    const Track& track = track_of(task.lane);
    const std::optional<Moment>& end = task.period.end;
    return end ? std::optional(shifted(track, *end, -lag_of(track, false, *end).about)) : std::nullopt;
}

/// From the last change kept to the first change read. Nothing if the task did not jump then, or only went back.
std::optional<CommitRange> RowClock::skipped_during(const Track& track, const Interval& when) const {
    const Moment& start = *when.start;
    const Micros began = on_axis(track, start);
    const Sample* jump = track.writing.jump_between(began, on_axis(track, when.end.value_or(start)) + time_to_start);
    if (jump == nullptr) {
        return std::nullopt;
    }
    const Lag kept = lag_of(track, false, start, false);
    const Lag landed = track.writing.at(jump->time);
    const Micros until = jump->time - began;
    const Micros likeliest_end = until - (jump->lag ? landed.about : landed.least);
    if (until - landed.least < -kept.most) {
        return std::nullopt;
    }
    const bool is_exact = kept.witness != 0 && kept.least == kept.most;
    const auto at = [&](Micros offset) { return shifted(track, start, offset); };
    return CommitRange{.bounds = {at(-kept.most - (is_exact ? 0 : track.in_flight)), at(until - landed.least)},
                       .likeliest = {at(std::min(-kept.about, likeliest_end)), at(likeliest_end)},
                       .lag = kept,
                       .is_skipped = true,
                       .is_end_known = jump->lag && !partial_witnesses_.contains(jump->lag->witness),
                       .is_partial = partial_witnesses_.contains(kept.witness)};
}

CommitRange RowClock::committed_during(std::string_view task, std::optional<LossStage> stage, Skips skips,
                                       const Interval& when) {
    const Track& track = track_named(task);
    if (const auto skipped = skips == Skips::source_range ? skipped_during(track, when) : std::nullopt) {
        return *skipped;
    }
    const Moment& start = *when.start;
    const Moment& end = when.end && elapsed(start, *when.end) > 0 ? *when.end : start;
    const bool ends_reading = stage.value_or(LossStage::capture) == LossStage::capture;
    const Lag first = lag_of(track, stage == LossStage::capture, start, false);
    const Lag last = lag_of(track, ends_reading, end, false);
    // Changes that fell due while the stage stood still were held up by it, so they count too.
    const Micros began = on_axis(track, start);
    const Micros stood = began - (ends_reading ? track.reading : track.writing).last_worked(began);
    const Lag due = lag_of(track, ends_reading, shifted(track, start, -stood), false);
    // A latency does not say whether the batch in hand lies before the time that it gives, or after.
    const auto range = [&](Micros earliest, Micros latest) {
        return Interval{shifted(track, start, -earliest - track.in_flight),
                        shifted(track, end, -std::max<Micros>(latest - track.in_flight, 0)), when.ongoing};
    };
    return {.bounds = range(first.most, std::min(last.least, due.least)),
            .likeliest = range(first.about, std::min(last.about, due.about)),
            .lag = first,
            .in_flight = track.in_flight};
}

} // namespace lostrow::analysis
