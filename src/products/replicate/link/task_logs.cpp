#include "products/replicate/link/task_logs.hpp"

#include "lostrow/model/text.hpp"
#include "products/replicate/link/steps.hpp"

#include <algorithm>
#include <map>

namespace lostrow::link::replicate {
namespace {

std::optional<Stamp> stamp_in(const store::Statement& row, int column) {
    return row.is_null(column) ? std::nullopt
                               : std::optional(Stamp{row.integer(column), static_cast<int>(row.integer(column + 1))});
}

/// How one file begins and ends, as far as its marks show.
struct FileEdges {
    bool starts_a_run = false;
    std::string_view last_mark;
    std::int64_t last_mark_line = 0;
    bool ends_stopped = false;
};

std::map<std::int64_t, FileEdges> edges_of(const TaskHistory& task) {
    std::map<std::int64_t, FileEdges> edges;
    std::map<std::int64_t, Place> first_places;
    for (const TaskLog& log : task.logs) {
        first_places[log.first.source_id] = log.first;
    }
    for (const RunMark& mark : task.marks) {
        FileEdges& file = edges[mark.place.source_id];
        if (mark.kind == "run.start") {
            const auto wait = time_between(first_places[mark.place.source_id], mark.place);
            file.starts_a_run = file.starts_a_run || (!file.ends_stopped && wait.value_or(0) <= 10 * one_minute);
            file.ends_stopped = false;
        }
        file.ends_stopped = file.ends_stopped || mark.kind == "run.end" || mark.kind == "run.process_stopped";
        file.last_mark = mark.kind;
        file.last_mark_line = mark.place.line;
    }
    return edges;
}

} // namespace

std::optional<Micros> time_between(const Place& from, const Place& to) {
    return from.time && to.time ? std::optional(to.time->local - from.time->local) : std::nullopt;
}

const RunMark* TaskHistory::banner_of(std::size_t start) const {
    const Place& place = marks[start].place;
    for (std::size_t i = start; i-- > 0;) {
        const RunMark& mark = marks[i];
        if (mark.place.source_id != place.source_id || mark.kind == "run.requested") {
            continue;
        }
        return mark.kind == "run.banner" && time_between(mark.place, place).value_or(0) <= 10 * one_minute ? &mark
                                                                                                           : nullptr;
    }
    return nullptr;
}

void for_each_task(store::Database& db, const std::function<void(const TaskHistory&)>& use) {
    store::Statement logs = db.prepare(
        "SELECT s.id, s.file, s.first_line, s.first_us, s.first_digits, s.last_line, s.last_us, s.last_digits, "
        "       (SELECT value FROM clock_mark WHERE source_id = s.id AND kind = 'silence') "
        "FROM lane_source m JOIN source s ON s.id = m.source_id JOIN source_order o ON o.source_id = s.id "
        "WHERE m.lane = ? AND m.covers AND s.format = 'replicate_log' ORDER BY o.rank");
    // The server's log counts only for the crashes that it reports.
    store::Statement marks = db.prepare(
        "SELECT e.seq, e.kind, e.source_id, s.file, e.line, e.local_us, f.digits, r.position, r.attrs ->> 'mode', "
        "       r.attrs ->> 'scope', r.attrs ->> 'retry', r.attrs ->> 'pid' "
        "FROM event e CROSS JOIN raw_form f ON f.id = e.form CROSS JOIN raw_wording r ON r.id = e.wording "
        "CROSS JOIN source s ON s.id = e.source_id "
        "CROSS JOIN lane_source m ON m.lane = e.lane AND m.source_id = s.id "
        "WHERE e.lane = ? AND (m.covers OR e.kind IN ('run.crash', 'run.killed')) AND e.kind IN ("
        "  'run.banner', 'run.requested', 'run.start', 'run.resume_point', 'capture.positioned', 'capture.redo_fetch', "
        "  'run.saved_state', 'run.end', 'run.process_stopped', 'run.crash', 'run.killed', 'task.fatal_error', "
        "  'task.recoverable_error', 'error.unwinding', 'log.closed', 'log.rolled_over', 'log.cut') ORDER BY e.seq");

    for (store::Statement lane = db.query("SELECT id FROM lane WHERE product = 'replicate' ORDER BY id");
         lane.step();) {
        TaskHistory task{lane.integer(0)};
        for (logs.with(task.lane); logs.step();) {
            task.logs.push_back(
                {{logs.integer(0), logs.string(1), std::max<std::int64_t>(1, logs.integer(2)), stamp_in(logs, 3)},
                 {logs.integer(0), logs.string(1), std::max<std::int64_t>(1, logs.integer(5)), stamp_in(logs, 6)},
                 logs.integer(8)});
        }
        for (marks.with(task.lane); !task.logs.empty() && marks.step();) {
            task.marks.push_back({marks.integer(0),
                                  marks.string(1),
                                  {marks.integer(2), marks.string(3), marks.integer(4), stamp_in(marks, 5)},
                                  marks.string(7),
                                  marks.string(8),
                                  collapse_spaces(marks.text(9)),
                                  !marks.is_null(10),
                                  marks.maybe_integer(11)});
        }
        if (!task.logs.empty()) {
            use(task);
        }
    }
}

void find_missing_files(const StepInput& input) {
    for_each_task(input.db, [&](const TaskHistory& task) {
        std::map<std::int64_t, FileEdges> edges = edges_of(task);
        const TaskLog* reached = task.logs.data(); // The log that runs latest so far.
        for (const TaskLog& log : task.logs) {
            const Micros gap = time_between(reached->last, log.first).value_or(0);
            const FileEdges& before = edges[reached->last.source_id];
            const bool was_rolled = !before.ends_stopped && before.last_mark_line == reached->last.line &&
                                    (before.last_mark == "log.closed" || before.last_mark == "log.rolled_over");
            // A file that simply ends may be followed by the task's usual silence. After one that was closed, the
            // next begins at once.
            const Micros usual =
                std::clamp(std::max(reached->longest_silence, log.longest_silence), one_minute, 30 * one_minute);
            const Micros allowed = was_rolled || before.ends_stopped ? one_minute : usual;
            if (gap > allowed && (was_rolled || !edges[log.first.source_id].starts_a_run)) {
                add_hole(input.db, task.lane, reached->last, log.first,
                         "a log file, or the start of one, is missing between " + reached->last.file + " and " +
                             log.first.file);
            }
            reached = time_between(reached->last, log.last).value_or(-1) >= 0 ? &log : reached;
        }
    });
}

} // namespace lostrow::link::replicate
