#include "lostrow/analysis/coverage.hpp"

#include "analysis/route/routes.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "lostrow/model/text.hpp"
#include "model/product.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace lostrow::analysis {
namespace {

std::string product_name_of(std::string_view product) {
    const Product* found = find_product(product);
    return found == nullptr ? std::string(product) : found->title;
}

void count_files(store::Database& db, Coverage& coverage) {
    store::Statement row =
        db.query("SELECT total(status IN ('read', 'partial')), total(status = 'skipped'), "
                 "total(status = 'duplicate'), total(status = 'partial'), total(status = 'failed') FROM source");
    row.step();
    int column = 0;
    for (std::int64_t* count : {&coverage.files_read, &coverage.files_skipped, &coverage.files_duplicate,
                                &coverage.files_partial, &coverage.files_failed}) {
        *count = row.integer(column++);
    }
}

/// A file that broke off has that as its last problem.
std::vector<UnreadInput> unread_inputs(store::Database& db) {
    std::vector<UnreadInput> unread;
    for (store::Statement row = db.query(
             "WITH tally AS (SELECT source_id, count(*) AS problems, min(rowid) AS first, max(rowid) AS last "
             "               FROM raw_problem GROUP BY 1) "
             "SELECT s.file, iif(s.is_binary, 0, p.line) AS line, coalesce(p.message, s.reason) AS message, p.help, "
             "       coalesce(t.problems, 1) AS problems "
             "FROM source s LEFT JOIN tally t ON t.source_id = s.id "
             "LEFT JOIN raw_problem p ON p.rowid = iif(s.status = 'partial', t.last, t.first) "
             "WHERE t.problems OR s.status = 'failed' "
             "ORDER BY s.status NOT IN ('failed', 'partial'), s.status = 'skipped', s.file");
         row.step();) {
        unread.push_back({row.string("file"), row.integer("line"), row.string("message"), row.string("help"),
                          row.integer("problems")});
    }
    return unread;
}

/// In the order of their first logs.
std::vector<TaskCoverage> tasks_with_periods(Investigation& investigation) {
    std::vector<TaskCoverage> tasks;
    std::map<std::int64_t, std::size_t> by_lane;
    // Of a file that holds several tasks' logs one after another, each covers only its own events.
    for (store::Statement row = investigation.db().query(
             "WITH part AS (SELECT m.lane, s.*, (SELECT count(DISTINCT task) > 1 FROM source_task WHERE source_id = "
             "s.id) AS shared "
             "              FROM lane_source m JOIN source s ON s.id = m.source_id WHERE m.covers), "
             "own AS (SELECT lane, source_id, min(local_us) AS first_us, max(local_us) AS last_us "
             "        FROM (SELECT 1 FROM part WHERE shared LIMIT 1) CROSS JOIN events GROUP BY 1, 2) "
             "SELECT p.lane, l.task, l.product, p.id, z.utc_offset, z.basis, "
             "       iif(shared, own.first_us, p.first_us), p.first_digits, p.first_line, "
             "       iif(shared, own.last_us, p.last_us), p.last_digits, p.last_line "
             "FROM part p JOIN lane l ON l.id = p.lane JOIN source_order o ON o.source_id = p.id "
             "LEFT JOIN source_zone z ON z.source_id = p.id LEFT JOIN own ON own.lane = p.lane AND own.source_id = "
             "p.id "
             "ORDER BY o.rank, l.task");
         row.step();) {
        const auto [slot, is_new] = by_lane.try_emplace(row.integer(0), tasks.size());
        if (is_new) {
            tasks.push_back({.lane = row.integer(0),
                             .source_id = row.integer(3),
                             .task = row.string(1),
                             .product = row.string(2),
                             .product_name = product_name_of(row.text(2)),
                             .zone_basis = row.string(5)});
        }
        TaskCoverage& task = tasks[slot->second];
        if (!task.utc_offset && !row.is_null(4)) {
            task.source_id = row.integer(3);
            task.utc_offset = static_cast<int>(row.integer(4));
            task.zone_basis = row.text(5);
        }
        if (row.is_null(6)) {
            continue;
        }
        const auto moment = [&](int column) {
            return investigation.clocks().moment(row.integer(3), row.integer(column + 2),
                                                 {row.integer(column), static_cast<int>(row.integer(column + 1))});
        };
        Interval& period = task.period;
        period.start = period.start && elapsed(*period.start, moment(6)) >= 0 ? *period.start : moment(6);
        period.end = period.end && elapsed(moment(9), *period.end) >= 0 ? *period.end : moment(9);
    }
    return tasks;
}

void add_holes(Investigation& investigation, std::map<std::int64_t, TaskCoverage*>& by_lane) {
    for (store::Statement row = investigation.db().query(
             "SELECT lane, h.reason, h.file, a.is_binary, a.id, line, time, b.id, end_line, end_time FROM hole h "
             "JOIN source a ON a.file = h.file JOIN source b ON b.file = h.end_file ORDER BY time");
         row.step();) {
        const auto start = parse_iso_time(row.text(6));
        const auto end = parse_iso_time(row.text(9));
        if (const auto task = by_lane.find(row.integer(0)); task != by_lane.end() && start && end) {
            const store::Clocks& clocks = investigation.clocks();
            task->second->holes.push_back({{clocks.moment(row.integer(4), row.integer(5), *start),
                                            clocks.moment(row.integer(7), row.integer(8), *end)},
                                           row.string(1),
                                           {row.string(2), row.integer(5), row.integer(3) != 0}});
        }
    }
}

/// An export's value is read first, so that a log's replaces it, and a later log's an earlier one's.
void add_settings(store::Database& db, std::vector<TaskCoverage>& tasks,
                  std::map<std::int64_t, TaskCoverage*>& by_lane) {
    static const std::map<std::string_view, std::string TaskCoverage::*> fields = {
        {"product_name", &TaskCoverage::product_name},
        {"version", &TaskCoverage::version},
        {"source_type", &TaskCoverage::source_type},
        {"target_type", &TaskCoverage::target_type},
        {"apply_mode", &TaskCoverage::apply_mode}};
    std::map<std::pair<std::string, std::string>, TaskCoverage*> by_name;
    for (TaskCoverage& task : tasks) {
        by_name[{task.product, task.task}] = &task;
    }
    for (store::Statement row = db.query("SELECT lane, product, task, name, value FROM settings WHERE name IN "
                                         "('product_name', 'version', 'source_type', 'target_type', 'apply_mode') "
                                         "ORDER BY seq NULLS FIRST, file, line");
         row.step();) {
        const auto in_lane = by_lane.find(row.integer(0));
        const auto named = by_name.find({row.string(1), row.string(2)});
        if (TaskCoverage* task =
                in_lane != by_lane.end() ? in_lane->second : (named != by_name.end() ? named->second : nullptr)) {
            task->*fields.at(row.text(3)) = row.text(4);
        }
    }
}

void mark_tasks_without_table(store::Database& db, const std::string& table, std::vector<TaskCoverage>& tasks) {
    const auto lanes = [&](std::string_view sql, const auto&... values) {
        const std::vector<std::string> all = db.texts(sql, values...);
        return std::set<std::string>(all.begin(), all.end());
    };
    std::set<std::string> without =
        lanes("SELECT lane FROM lane_table GROUP BY lane "
              "HAVING NOT max(table_name IS NOT NULL AND (?1 = '' OR same_table(table_name, ?1)))",
              table);
    if (!table.empty() && tasks.size() > 1) {
        // Only a run that began by loading all its tables shows which tables a task does not have.
        without.merge(lanes("WITH named AS (SELECT DISTINCT lane FROM event_table WHERE same_table(table_name, ?)) "
                            "SELECT lane FROM task_run WHERE loads_all "
                            "AND lane IN (SELECT lane FROM table_load GROUP BY lane HAVING min(finished)) "
                            "AND lane NOT IN named AND EXISTS (SELECT 1 FROM named)",
                            table));
    }
    for (TaskCoverage& task : tasks) {
        task.lacks_table = without.contains(std::to_string(task.lane));
    }
}

/// A task that the question does not concern may well be known from a paste alone.
std::vector<PartialLog> excerpts_in(store::Database& db, const Coverage& coverage) {
    std::set<std::int64_t> apart;
    for (const TaskCoverage& task : coverage.tasks) {
        if (task.lacks_table) {
            apart.insert(task.lane);
        }
    }
    std::vector<PartialLog> excerpts;
    for (store::Statement row = db.query("SELECT s.file, x.reason, l.lane FROM source_excerpt x "
                                         "JOIN source s ON s.id = x.source_id "
                                         "LEFT JOIN lane_source l ON l.source_id = s.id ORDER BY s.file");
         row.step();) {
        if (!apart.contains(row.integer("lane")) && (excerpts.empty() || excerpts.back().file != row.text("file"))) {
            excerpts.push_back({row.string("file"), row.string("reason")});
        }
    }
    return excerpts;
}

struct Standing {
    CoverageStatus status;
    std::string reason;
};

/// `at` on the task's own clock, if that can be known.
std::optional<Moment> on_task_clock(const store::Clocks& clocks, const TaskCoverage& task, const Moment& at) {
    const auto local = at.utc ? clocks.to_local(task.source_id, *at.utc) : at.local;
    return local ? std::optional(Moment{*local, 0, at.utc}) : std::nullopt;
}

Standing standing_of(const store::Clocks& clocks, const TaskCoverage& task, const Moment& typed) {
    if (!task.period.start) {
        return {CoverageStatus::unknown,
                "The logs have no timestamps, so they cannot be placed against the row's time."};
    }
    const auto at = on_task_clock(clocks, task, typed);
    if (!at) {
        return {CoverageStatus::unknown,
                fmt::format("{} is an instant, and the logs' zone {}is unknown. Pass --zone, or give the time "
                            "on the logs' own clock.",
                            format_utc(*typed.utc), task.utc_offset ? "at that time " : "")};
    }
    const std::string time = format_readable(at->local);
    // A typed time has no fraction, so the second in which the logs begin is theirs.
    if (const Micros early = elapsed(*at, *task.period.start); early >= one_second) {
        return {CoverageStatus::not_covered,
                fmt::format("{} is not covered: the logs begin {} later.", time, format_duration(early))};
    }
    if (const Micros late = elapsed(*task.period.end, *at); late >= one_second) {
        return {CoverageStatus::not_covered,
                fmt::format("{} is not covered: the logs end {} earlier.", time, format_duration(late))};
    }
    for (const Hole& hole : task.holes) {
        if (elapsed(*hole.when.start, *at) > 0 && elapsed(*at, *hole.when.end) > 0) {
            return {CoverageStatus::not_covered, fmt::format("{} is not covered: {}.", time, hole.reason)};
        }
    }
    return {CoverageStatus::covered, time + " is covered."};
}

/// Against the table's last load, since that one decides what the target holds.
std::string phase_of(Investigation& investigation, const TaskCoverage& task, const Suspect& suspect,
                     const std::string& table) {
    store::Database& db = investigation.db();
    const Moment moment = *on_task_clock(investigation.clocks(), task, *suspect.at);
    const std::string at = format_time(moment.local);
    store::Statement run =
        db.query("SELECT called, captures, loads, down_at_end AND coalesce(?3 > end_utc_us, ?2 > end_time) AS is_down "
                 "FROM task_runs WHERE lane = ?1 AND coalesce(utc_us < ?3 + 1000000, substr(time, 1, 19) <= ?2) "
                 "ORDER BY number DESC",
                 task.lane, at, moment.utc ? moment.utc : investigation.clocks().to_utc(task.source_id, moment.local));
    if (!run.step()) {
        return "";
    }
    const bool captures = run.is_true("captures");
    store::Statement load =
        db.query("SELECT ?3 < substr(time, 1, 19) AND started, ?3 <= end_time OR NOT finished, attempt FROM loads "
                 "WHERE lane = ?1 AND same_table(table_name, ?2) ORDER BY seq DESC",
                 task.lane, table, at);
    const bool has_load = load.step();
    if (has_load && load.integer(0) != 0) {
        return load.integer(2) > 1 ? "before the last reload" : "before the load";
    }
    if (run.is_true("is_down")) {
        return run.string("called") + " was not running";
    }
    if (has_load && load.integer(1) != 0) {
        return captures ? "cached changes, during the load" : "during the load";
    }
    if (run.is_null("loads")) {
        return ""; // A load may have been under way, unseen.
    }
    const bool any_load_running =
        db.integer("SELECT 1 FROM loads WHERE lane = ?1 AND time <= ?2 AND (end_time >= ?2 OR NOT finished)", task.lane,
                   at)
            .has_value();
    if (!captures) {
        return has_load ? "after the load, with no CDC" : "";
    }
    return has_load || !any_load_running ? "normal CDC" : "";
}

void place_suspect(Investigation& investigation, const Suspect& suspect, const std::string& table, Coverage& coverage) {
    coverage.status = coverage.tasks.empty() ? CoverageStatus::unknown : CoverageStatus::not_covered;
    coverage.reason = coverage.tasks.empty()
                          ? "The case has no log, so no time is covered."
                          : "None of these logs carries " + (table.empty() ? "any table" : table) + ".";
    const auto rank = [](CoverageStatus status) {
        return status == CoverageStatus::covered ? 0 : (status == CoverageStatus::unknown ? 1 : 2);
    };
    // A task that only might carry the table must not vouch for a time that its known carrier's logs miss.
    const auto is_on_route = [&](const TaskCoverage& task) {
        return task.period.start && !task.lacks_table && std::ranges::any_of(coverage.route.hops, [&](const Hop& hop) {
                   return hop.product == task.product && hop.task == task.task;
               });
    };
    const bool route_has_logs = std::ranges::any_of(coverage.tasks, is_on_route);
    const auto is_undecided = [&](const TaskCoverage& task) {
        return route_has_logs && std::ranges::count(coverage.route.undecided, task.task) > 0;
    };
    const TaskCoverage* best = nullptr;
    for (TaskCoverage& task : coverage.tasks) {
        Standing standing = standing_of(investigation.clocks(), task, *suspect.at);
        task.status = standing.status;
        // A fragment with no times must not hide that the real logs miss the time.
        const bool is_better =
            best == nullptr ||
            (task.period.start && (!best->period.start || rank(standing.status) < rank(*best->status)));
        if (!task.lacks_table && !is_undecided(task) && is_better) {
            best = &task;
            coverage.status = standing.status;
            coverage.reason = std::move(standing.reason);
        }
    }
    if (coverage.status == CoverageStatus::covered && (!table.empty() || coverage.tasks.size() == 1)) {
        coverage.phase = phase_of(investigation, *best, suspect, table);
    }
}

} // namespace

Coverage coverage_of(Investigation& investigation, const Suspect& suspect) {
    Coverage coverage{.tasks = tasks_with_periods(investigation)};
    count_files(investigation.db(), coverage);
    coverage.unread = unread_inputs(investigation.db());
    std::map<std::int64_t, TaskCoverage*> by_lane;
    for (TaskCoverage& task : coverage.tasks) {
        by_lane[task.lane] = &task;
    }
    add_holes(investigation, by_lane);
    add_settings(investigation.db(), coverage.tasks, by_lane);
    const std::string table = investigation.source_table(suspect.table);
    mark_tasks_without_table(investigation.db(), table, coverage.tasks);
    follow_route(investigation, suspect, coverage);
    coverage.excerpts = excerpts_in(investigation.db(), coverage);
    if (suspect.at) {
        place_suspect(investigation, suspect, table, coverage);
    }
    return coverage;
}

} // namespace lostrow::analysis
