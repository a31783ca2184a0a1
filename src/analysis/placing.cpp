#include "analysis/placing.hpp"

#include "lostrow/analysis/investigation.hpp"
#include "lostrow/model/table_name.hpp"

#include <algorithm>
#include <limits>

namespace lostrow::analysis {
namespace {

constexpr Micros endless = std::numeric_limits<Micros>::max() / 4;

} // namespace

Placer::Placer(Investigation& investigation, const Suspect& suspect, const Coverage& coverage)
    : clocks_(investigation.clocks()), suspect_(suspect), table_(investigation.source_table(suspect.table)),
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

std::optional<Placer::Stretch> Placer::stretch_of(const rules::Episode& episode, bool in_utc) const {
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
    const Interval& when = episode.when;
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
    const auto stretch = stretch_of(episode, suspect_.at->utc.has_value());
    if (!stretch) {
        return;
    }
    const Micros at = suspect_.at->utc.value_or(suspect_.at->local);
    placement.distance =
        at < stretch->from ? stretch->from - at : (at > stretch->to ? stretch->to / one_second * one_second - at : 0);
    if (placement.distance == 0) {
        placement.relation = Relation::during;
    } else if (std::abs(placement.distance) <= window_) {
        placement.relation = Relation::near;
    } else {
        placement.relation =
            episode.timing == rules::Timing::symptom && placement.distance > 0 ? Relation::later : Relation::elsewhere;
    }
}

void Placer::place_among_rows(const rules::Episode& episode, Placement& placement) const {
    const std::array stretches = {stretch_of(episode, false), stretch_of(episode, true)};
    std::int64_t held = 0;
    placement.is_other_table = true;
    for (const auto& [table, times] : rows_) {
        if (!concerns(episode, table)) {
            continue;
        }
        placement.is_other_table = false;
        for (const bool in_utc : {false, true}) {
            const std::vector<Micros>& sorted = in_utc ? times.instants : times.readings;
            if (const auto& stretch = stretches[in_utc ? 1 : 0]) {
                held += std::ranges::upper_bound(sorted, stretch->to) -
                        std::ranges::lower_bound(sorted, stretch->from / row_precision_ * row_precision_);
            }
        }
    }
    placement.rows_during = held;
    placement.relation = held > 0 ? Relation::during : Relation::elsewhere;
}

Placement Placer::place(const rules::Episode& episode) {
    Placement placement;
    const auto task = tasks_.find(episode.task);
    if (!concerns(episode, table_) ||
        (episode.table.empty() && !episode.task.empty() && task != tasks_.end() && task->second->lacks_table)) {
        return {Relation::elsewhere, true, 0, rows_.empty() ? std::nullopt : std::optional<std::int64_t>(0)};
    }
    if (!rows_.empty()) {
        place_among_rows(episode, placement);
    } else if (suspect_.at) {
        place_in_time(episode, placement);
    }
    return placement;
}

} // namespace lostrow::analysis
