#include "analysis/placing.hpp"

#include "lostrow/analysis/investigation.hpp"
#include "lostrow/model/table_name.hpp"

#include <algorithm>

namespace lostrow::analysis {

Micros Placer::Stretch::distance_from(Micros time) const {
    return time < from ? from - time : (time > to ? to / one_second * one_second - time : 0);
}

Placer::Placer(Investigation& investigation, const Suspect& suspect, const Coverage& coverage, const RowClock& clock)
    : clocks_(investigation.clocks()), suspect_(suspect), route_(coverage.route), row_clock_(investigation, clock),
      named_rows_(investigation, suspect), table_(investigation.source_table(suspect.table)),
      // The row's time is the source's, and may be off the logs' clock by the stated skew.
      window_(suspect.window +
              std::abs(investigation.db().integer("SELECT value FROM facts WHERE kind = 'skew'").value_or(0))),
      row_precision_(suspect.row_precision()) {
    for (const TaskCoverage& task : coverage.tasks) {
        tasks_.try_emplace(task.task, &task);
        first_timed_task_ = first_timed_task_ == nullptr && task.period.start ? &task : first_timed_task_;
    }
    std::map<std::string, RowTimes*> as_typed;
    for (const MissingRow& row : suspect.rows) {
        RowTimes*& times = as_typed[row.table];
        times = times != nullptr ? times : &rows_[investigation.source_table(row.table)];
        (row.time.utc ? times->instants : times->readings).push_back(row.time.utc.value_or(row.time.local));
    }
    for (auto& [table, times] : rows_) {
        std::ranges::sort(times.readings);
        std::ranges::sort(times.instants);
    }
}

bool Placer::concerns(const rules::Episode& episode, std::string_view table) {
    return table.empty() || episode.table.empty() || same_table(episode.table, table) ||
           std::ranges::any_of(episode.other_tables,
                               [&](const std::string& other) { return same_table(other, table); });
}

/// A load reads the source as it is, whatever the lag, and a survey needs only the ranges that were skipped.
std::optional<CommitRange> Placer::range_of(const rules::Episode& episode) {
    const bool is_in_stream = episode.timing == rules::Timing::interval || episode.timing == rules::Timing::symptom;
    const bool is_needed = suspect_.at || !rows_.empty() || episode.skips == Skips::source_range;
    if (!is_in_stream || !is_needed || !episode.when.start || episode.is_on_source_clock) {
        return std::nullopt;
    }
    return row_clock_.committed_during(episode.task, episode.loses_at, episode.skips, episode.when);
}

std::optional<Placer::Stretch> Placer::stretch_of(const rules::Episode& episode, const Interval& when,
                                                  bool in_utc) const {
    if (episode.timing == rules::Timing::always) {
        return Stretch{-endless, endless};
    }
    const auto read = [&](const Moment& moment) -> std::optional<Micros> {
        if (in_utc) {
            return moment.utc;
        }
        // An export keeps a clock of its own, often UTC, and a typed time is on the logs'.
        const auto task = tasks_.find(episode.task);
        const TaskCoverage* logs = task != tasks_.end() ? task->second : first_timed_task_;
        return episode.is_from_log || !moment.utc || logs == nullptr ? moment.local
                                                                     : clocks_.to_local(logs->source_id, *moment.utc);
    };
    const auto first = when.start || when.end ? read(when.start ? *when.start : *when.end) : std::nullopt;
    const auto last = when.end ? read(*when.end) : first;
    if (!first || !last) {
        return std::nullopt;
    }
    // Whole seconds, as people type them. Across autumn's change of clocks, the end can read earlier than the start.
    const auto [from, to] = std::minmax(*first, *last);
    return Stretch{episode.timing == rules::Timing::load || !when.start ? -endless : from / one_second * one_second,
                   when.ongoing ? endless : to / one_second * one_second + one_second - 1};
}

void Placer::place_in_time(const rules::Episode& episode, Placement& placement) const {
    const bool in_utc = suspect_.at->utc.has_value();
    const auto bounds = stretch_of(episode, placement.range ? placement.range->bounds : episode.when, in_utc);
    const auto likeliest = placement.range ? stretch_of(episode, placement.range->likeliest, in_utc) : bounds;
    if (!bounds || !likeliest) {
        return;
    }
    const Micros at = suspect_.at->utc.value_or(suspect_.at->local);
    const Micros gap = bounds->distance_from(at);
    // What was in flight decides `during`. Beyond that, a distance runs to the episode itself.
    const Micros in_flight = placement.range && likeliest->from > at ? placement.range->in_flight : 0;
    placement.distance = likeliest->distance_from(at) + in_flight;
    if (gap == 0) {
        placement.relation = Relation::during;
    } else if (std::abs(gap + in_flight) <= window_) {
        placement.relation = Relation::near;
    } else {
        placement.relation =
            episode.timing == rules::Timing::symptom && gap > 0 ? Relation::later : Relation::elsewhere;
    }
}

void Placer::place_among_rows(const rules::Episode& episode, Placement& placement) const {
    std::int64_t held = 0;
    placement.is_other_table = true;
    for (const auto& [table, times] : rows_) {
        if (!concerns(episode, table)) {
            continue;
        }
        placement.is_other_table = false;
        for (const bool in_utc : {false, true}) {
            const std::vector<Micros>& sorted = in_utc ? times.instants : times.readings;
            const auto bounds = stretch_of(episode, placement.range ? placement.range->bounds : episode.when, in_utc);
            if (sorted.empty() || !bounds) {
                continue;
            }
            const auto first = std::ranges::lower_bound(sorted, bounds->from / row_precision_ * row_precision_);
            const auto count = std::ranges::upper_bound(sorted, bounds->to) - first;
            held += count;
            if (const auto likeliest = count > 0 && placement.range
                                           ? stretch_of(episode, placement.range->likeliest, in_utc)
                                           : std::nullopt) {
                placement.distance = likeliest->distance_from(first[count / 2]);
            }
        }
    }
    placement.rows_during = held;
    placement.relation = held > 0 ? Relation::during : Relation::elsewhere;
    if (!placement.naming.rows.empty()) {
        // A key outranks the clocks. A change that tripped over a missing row came later than the row.
        const bool is_symptom = episode.timing == rules::Timing::symptom;
        placement.relation = is_symptom ? Relation::later : Relation::during;
        placement.rows_during = 0;
        placement.distance = 0;
    }
}

Placement Placer::place(const rules::Episode& episode, Records records) {
    Placement placement{.range = range_of(episode)};
    const auto task = tasks_.find(episode.task);
    if (!concerns(episode, table_) || route_.leaves_out(episode.task) ||
        (episode.table.empty() && !episode.task.empty() && task != tasks_.end() && task->second->lacks_table)) {
        placement.relation = Relation::elsewhere;
        placement.is_other_table = true;
        placement.rows_during = rows_.empty() ? std::nullopt : std::optional<std::int64_t>(0);
        return placement;
    }
    placement.naming = named_rows_.of(episode, records);
    if (!rows_.empty()) {
        place_among_rows(episode, placement);
    } else if (suspect_.at) {
        place_in_time(episode, placement);
    }
    return placement;
}

} // namespace lostrow::analysis
