#include "analysis/explore/tracks.hpp"

#include "analysis/overview_bars.hpp"
#include "lostrow/analysis/investigation.hpp"

#include <map>

namespace lostrow::analysis::explore {
namespace {

/// A lane's share of the budget is divided among this many tracks. Few lanes have more that are full.
constexpr std::size_t tracks_to_a_share = 4;

// Runs come first. One that is `down_at_end` is followed by an outage. A load that did not finish ends here where the
// next attempt begins, if one does.
constexpr std::string_view lane_intervals = R"(
    WITH run AS (SELECT *, lead(file) OVER onward AS next_file, lead(line) OVER onward AS next_line
                 FROM task_runs WINDOW onward AS (PARTITION BY lane ORDER BY number)),
    interval (lane, kind, file, line, time, end_file, end_line, end_time, table_name, is_open, is_cut) AS (
        SELECT lane, 'run', file, line, time, end_file, end_line, end_time, NULL, ending = 'ongoing',
               ending IN ('failed', 'killed', 'crashed')
        FROM run
        UNION ALL
        SELECT lane, 'down', end_file, end_line, end_time, next_file, next_line, next_time, NULL, is_last,
               ending IN ('failed', 'killed', 'crashed')
        FROM run WHERE down_at_end AND (is_last OR next_time IS NOT NULL)
        UNION ALL
        SELECT lane, 'load', file, line, time, iif(finished, end_file, lead(file) OVER attempts),
               iif(finished, end_line, lead(line) OVER attempts), iif(finished, end_time, lead(time) OVER attempts),
               table_name, 0, NOT finished
        FROM loads WINDOW attempts AS (PARTITION BY lane, table_name ORDER BY attempt)
        UNION ALL
        SELECT lane, kind, file, line, time, end_file, end_line, end_time, table_name, ongoing, ending = 'broken'
        FROM spans)
    SELECT lane, kind, a.id AS source_id, line, time, b.id AS end_source_id, end_line, end_time, table_name, is_open, is_cut
    FROM interval i JOIN source a ON a.file = i.file LEFT JOIN source b ON b.file = i.end_file
    WHERE time IS NOT NULL)";

// A position is left out: an idle source makes it look like lag.
constexpr std::string_view lane_latency = R"(
    SELECT coalesce(g.own_us, e.local_us) - g.age_us AS local_us, e.utc_us - g.age_us AS utc_us,
           coalesce(g.write_lag_us, g.read_lag_us) AS lag_us, count(*) OVER () AS readings
    FROM lag_sample g CROSS JOIN event e ON e.seq = g.seq
    WHERE g.lane = ? AND g.kind IN ('latency', 'progress') AND coalesce(g.write_lag_us, g.read_lag_us) IS NOT NULL
      AND coalesce(g.own_us, e.local_us) IS NOT NULL
    ORDER BY g.seq)";

/// Takes any number of bars in bounded memory.
class TrackBuilder {
public:
    explicit TrackBuilder(std::size_t most) : most_(most) {}

    void add(Bar bar) {
        bars_.push_back(std::move(bar));
        ++taken_;
        if (bars_.size() > 2 * most_) {
            compact();
        }
    }

    std::vector<Bar> finish() {
        compact();
        return std::move(bars_);
    }

    std::int64_t taken() const { return taken_; }

private:
    void compact() {
        std::ranges::stable_sort(bars_, {}, [](const Bar& bar) { return bar.when.from; });
        for (Micros gap = one_second / 1000; bars_.size() > most_; gap += gap / 2) {
            bars_ = joined_bars(bars_, gap);
        }
    }

    std::size_t most_;
    std::vector<Bar> bars_;
    std::int64_t taken_ = 0;
};

struct RunEnd {
    Micros time = 0;
    bool is_open = false;
};
/// By the time of each run's start.
using RunEnds = std::map<Micros, RunEnd>;

/// A load that is not seen to finish lasts as long as its run, unless the table is loaded again first.
void end_with_its_run(Bar& load, std::optional<Micros> next_attempt, const RunEnds& runs) {
    const auto after = runs.upper_bound(load.when.from);
    if (after == runs.begin()) {
        return;
    }
    if (const RunEnd& end = std::prev(after)->second; !next_attempt || end.time < *next_attempt) {
        load.when.to = std::max(load.when.from, end.time);
        load.is_open = end.is_open;
        load.is_cut = !end.is_open;
    }
}

std::vector<Extent> holes_of(const Coverage& coverage, const Lane& lane, const Axis& axis) {
    std::vector<Extent> holes;
    if (const auto task = std::ranges::find(coverage.tasks, lane.id, &TaskCoverage::lane);
        task != coverage.tasks.end()) {
        for (const Hole& hole : task->holes) {
            if (hole.when.start && hole.when.end) {
                holes.push_back(
                    {axis.place(*hole.when.start, lane.utc_offset), axis.place(*hole.when.end, lane.utc_offset)});
            }
        }
    }
    return holes;
}

} // namespace

std::int64_t add_tracks(Investigation& investigation, const Coverage& coverage, const Axis& axis, Lanes& lanes,
                        std::size_t budget) {
    const std::size_t share = budget / std::max<std::size_t>(lanes.drawn.size() * tracks_to_a_share, 1) + 1;
    std::map<std::pair<std::size_t, std::string>, TrackBuilder> builders;
    for (std::size_t index = 0; index < lanes.drawn.size(); ++index) {
        for (const Extent& hole : holes_of(coverage, lanes.drawn[index], axis)) {
            builders.try_emplace({index, "hole"}, share).first->second.add({.when = hole});
        }
    }
    std::vector<RunEnds> runs(lanes.drawn.size());
    for (store::Statement row = investigation.db().prepare(lane_intervals); row.step();) {
        const std::optional<std::size_t> index = lanes.index_of(row.integer("lane"));
        if (!index) {
            continue;
        }
        const Lane& lane = lanes.drawn[*index];
        const auto place = [&](const std::string& end) -> std::optional<Micros> {
            const std::optional<Stamp> stamp = parse_iso_time(row.text(end + "time"));
            if (!stamp) {
                return std::nullopt;
            }
            return axis.place(
                investigation.clocks().moment(row.integer(end + "source_id"), row.integer(end + "line"), *stamp),
                lane.utc_offset);
        };
        const std::optional<Micros> from = place("");
        const bool is_open = row.is_true("is_open");
        const std::optional<Micros> to = is_open && lane.logged ? lane.logged->to : place("end_");
        if (!from) {
            continue;
        }
        Bar bar{.when = {*from, std::max(*from, to.value_or(*from))},
                .table = row.string("table_name"),
                .is_open = is_open,
                .is_cut = row.is_true("is_cut")};
        if (row.text("kind") == "run") {
            runs[*index].insert_or_assign(*from, RunEnd{bar.when.to, is_open});
        } else if (row.text("kind") == "load" && bar.is_cut) {
            end_with_its_run(bar, to, runs[*index]);
        }
        builders.try_emplace({*index, row.string("kind")}, share).first->second.add(std::move(bar));
    }
    std::int64_t merged = 0;
    for (auto& [key, builder] : builders) {
        const Track& track = lanes.drawn[key.first].tracks.emplace_back(Track{key.second, builder.finish()});
        merged += builder.taken() - std::ssize(track.bars);
    }
    for (Lane& lane : lanes.drawn) {
        std::ranges::stable_partition(lane.tracks, [](const Track& track) { return track.kind == "load"; });
    }
    return merged;
}

std::int64_t add_latency(store::Database& db, const Axis& axis, Lanes& lanes, std::size_t budget) {
    const auto share = static_cast<std::int64_t>(budget / std::max<std::size_t>(lanes.drawn.size(), 1) + 1);
    std::int64_t merged = 0;
    store::Statement row = db.prepare(lane_latency);
    for (Lane& lane : lanes.drawn) {
        std::int64_t count = 0;
        for (row.with(lane.id); row.step(); ++count) {
            const LatencyReading reading{
                axis.place({.local = row.integer("local_us"), .utc = row.maybe_integer("utc_us")}, lane.utc_offset),
                row.integer("lag_us")};
            if (count % ((row.integer("readings") + share - 1) / share) == 0) {
                lane.latency.push_back(reading);
            } else if (reading.lag > lane.latency.back().lag) {
                lane.latency.back() = reading;
            }
        }
        std::ranges::stable_sort(lane.latency, {}, &LatencyReading::time);
        merged += count - std::ssize(lane.latency);
    }
    return merged;
}

} // namespace lostrow::analysis::explore
