#include "analysis/sight/task_logs.hpp"

#include "lostrow/analysis/investigation.hpp"

#include <algorithm>
#include <map>

namespace lostrow::analysis::sight {
namespace {

void place_question(const store::Clocks& clocks, RowClock& row_clock, const Suspect& suspect, TaskLogs& logs) {
    const std::int64_t source_id = logs.coverage != nullptr ? logs.coverage->source_id : logs.files.front().source_id;
    const auto on_own_clock = [&](const Moment& time) {
        return time.utc ? clocks.to_local(source_id, *time.utc) : time.local;
    };
    std::vector<std::pair<Micros, const Moment*>> commits;
    for (const MissingRow& row : suspect.rows) {
        if (const auto local = on_own_clock(row.time)) {
            commits.emplace_back(*local, &row.time);
        }
    }
    if (logs.row_time = suspect.at ? on_own_clock(*suspect.at) : std::nullopt; logs.row_time) {
        commits.emplace_back(*logs.row_time, &*suspect.at);
    }
    if (commits.empty()) {
        return;
    }
    const auto [first, last] = std::ranges::minmax(commits);
    Micros end = last.first;
    if (logs.coverage != nullptr) {
        // A task that is behind meets the row long after its commit, or not within its logs at all.
        const Passage passage = row_clock.passage(*logs.coverage, LossStage::apply, *last.second);
        const std::optional<Moment>& applied = passage.evidence ? passage.latest : passage.about;
        end = std::max(end, applied ? applied->local : endless);
    }
    logs.in_question = {first.first - suspect.window, end + suspect.window};
}

std::vector<MutedComponent> muted_in(store::Database& db, std::int64_t lane) {
    std::vector<MutedComponent> muted;
    for (store::Statement row = db.query("SELECT * FROM muted_component WHERE lane = ?", lane); row.step();) {
        muted.push_back({row.string("component"), {row.string("file"), row.integer("line")}});
    }
    return muted;
}

} // namespace

std::vector<TaskLogs> logs_in_question(Investigation& investigation, const Suspect& suspect, const Coverage& coverage,
                                       const RowClock& clock) {
    std::map<std::int64_t, const TaskCoverage*> covered;
    for (const TaskCoverage& task : coverage.tasks) {
        covered[task.lane] = &task;
    }
    std::vector<TaskLogs> all;
    for (store::Statement row = investigation.db().query(
             "SELECT m.lane, l.task, l.product, s.id, s.file, s.format, s.first_us, s.last_us, "
             "       s.id IN (SELECT source_id FROM source_excerpt) AS is_excerpt, "
             "       m.covers OR s.attrs ->> 'excerpt' IS NOT NULL AS is_witness "
             "FROM lane_source m JOIN lane l ON l.id = m.lane JOIN source s ON s.id = m.source_id "
             "JOIN source_order o ON o.source_id = s.id WHERE s.is_log ORDER BY m.lane, o.rank");
         row.step();) {
        const TaskCoverage* task = covered[row.integer("lane")];
        if ((task != nullptr && task->lacks_table) || coverage.route.leaves_out(row.text("task"))) {
            continue;
        }
        if (all.empty() || all.back().lane != row.integer("lane")) {
            all.push_back({row.integer("lane"), row.string("task"), row.string("product"), {}, task});
        }
        const auto first = row.maybe_integer("first_us");
        all.back().files.push_back({row.integer("id"), row.string("file"), row.string("format"),
                                    first ? std::optional(Stretch{*first, row.integer("last_us")}) : std::nullopt,
                                    row.is_true("is_excerpt"), row.is_true("is_witness")});
    }
    RowClock row_clock(investigation, clock);
    for (TaskLogs& logs : all) {
        place_question(investigation.clocks(), row_clock, suspect, logs);
        logs.muted = muted_in(investigation.db(), logs.lane);
    }
    return all;
}

} // namespace lostrow::analysis::sight
