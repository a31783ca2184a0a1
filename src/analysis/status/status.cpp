#include "lostrow/analysis/status.hpp"

#include "analysis/casework/question.hpp"
#include "analysis/route/network.hpp"
#include "analysis/status/outages.hpp"
#include "analysis/status/verdict.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "lostrow/model/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace lostrow::analysis {
namespace {

struct JudgedTask {
    TaskStatus status;
    states::Verdict verdict;
    const routing::Node* node = nullptr;
    std::int64_t lane = 0;

    bool shows_failure() const {
        return (status.has_failed() || status.state == TaskState::unknown) && !verdict.failure_lines.empty();
    }
};

/// Rows that are known to be lost matter more than rows that wait.
bool is_sure_loss(const Finding& finding) {
    return finding.effect == Effect::lost && finding.certainty != Certainty::lead && !finding.is_standing &&
           finding.relation != Relation::elsewhere && finding.dismissed_because.empty();
}

/// How closely a finding is tied to the failure that left a task as it is, closest first.
enum class Tie : std::uint8_t { cites_last_failure, same_time, cites_earlier_failure, none };

Tie tie_of(const Finding& finding, const JudgedTask& task) {
    if (!task.shows_failure() || !finding.dismissed_because.empty() || finding.effect == Effect::none ||
        finding.effect == Effect::hidden || (!finding.task.empty() && finding.task != task.status.task)) {
        return Tie::none;
    }
    const auto cites = [&](const std::vector<Evidence>& lines) {
        return std::ranges::find_first_of(finding.evidence, lines) != finding.evidence.end();
    };
    if (cites(task.verdict.failure_lines)) {
        return Tie::cites_last_failure;
    }
    // A finding with many episodes cites only the first of them, and one may rest on a warning just before the errors.
    const std::optional<Moment> last = finding.when.end ? finding.when.end : finding.when.start;
    const Interval& failure = task.verdict.last_failure;
    if (finding.task == task.status.task && (!finding.cause.empty() || is_sure_loss(finding)) && last &&
        failure.start && failure.end && elapsed(*last, *failure.start) <= 2 * one_minute &&
        elapsed(*failure.end, *last) <= one_minute) {
        return Tie::same_time;
    }
    return cites(task.verdict.earlier_failure_lines) ? Tie::cites_earlier_failure : Tie::none;
}

/// The most closely tied, and of those the best ranked that knows the cause.
const Finding* explanation_of(const JudgedTask& task, const std::vector<Finding>& findings) {
    const auto best = std::ranges::min_element(
        findings, {}, [&](const Finding& finding) { return std::pair(tie_of(finding, task), finding.cause.empty()); });
    return best == findings.end() || tie_of(*best, task) == Tie::none ? nullptr : &*best;
}

/// For a failure whose finding knows no cause, or that has no finding.
std::string cause_in_lines(store::Database& db, const std::vector<Evidence>& lines) {
    std::vector<std::string> places;
    places.reserve(lines.size());
    for (const Evidence& line : lines) {
        places.push_back(Attributes().text("file", line.file).number("line", line.line).to_json());
    }
    return join(db.texts(R"(
        SELECT diagnose(e.text, e.id) ->> 'cause'
        FROM json_each(?) place CROSS JOIN source s ON s.file = place.value ->> 'file'
        CROSS JOIN raw_event e ON e.source_id = s.id AND e.line = place.value ->> 'line')",
                         "[" + join(places, ",") + "]"),
                "");
}

/// Notes why the task failed, and returns the finding that tells it, if one does.
const Finding* explain_failure(store::Database& db, JudgedTask& task, const std::vector<Finding>& findings) {
    const Finding* finding = explanation_of(task, findings);
    if (finding != nullptr) {
        task.status.finding = finding->id;
        task.status.cause = finding->cause;
    }
    if (task.status.cause.empty() && task.shows_failure()) {
        task.status.cause = cause_in_lines(db, task.verdict.failure_lines);
    }
    return finding;
}

class StatusFinder {
public:
    StatusFinder(Investigation& investigation, const Coverage& coverage)
        : db_(investigation.db()), network_(db_), histories_(states::read_histories(investigation)),
          listings_(states::read_listings(investigation)) {
        std::set<const routing::Node*> logged;
        for (const TaskCoverage& task : coverage.tasks) {
            const routing::Node* node = network_.find(task.product, task.task);
            if (node != nullptr || histories_.contains(task.lane)) {
                add({.task = task.task, .product = task.product, .last_time = task.period.end}, node, task.lane);
                logged.insert(node);
            }
        }
        for (const routing::Node& node : network_.nodes()) {
            if (!logged.contains(&node)) {
                const auto lane =
                    db_.integer("SELECT id FROM lane WHERE product = ? AND task = ?", node.hop.product, node.hop.task);
                add({.task = node.hop.task, .product = node.hop.product}, &node, lane.value_or(0));
            }
        }
        // A screen of lag names a task, and shows nothing else of it.
        for (store::Statement row = db_.query("SELECT lane, product, task FROM latest_lag"); row.step();) {
            if (std::ranges::count(tasks, row.integer("lane"), &JudgedTask::lane) == 0) {
                add({.task = row.string("task"), .product = row.string("product")}, nullptr, row.integer("lane"));
            }
        }
        std::ranges::stable_sort(tasks, {}, [](const JudgedTask& one) {
            return std::tuple(one.status.state == TaskState::unknown && one.verdict.evidence.empty(), one.status.state,
                              std::string_view(one.status.task));
        });
    }

    std::vector<JudgedTask> tasks;

private:
    void add(TaskStatus status, const routing::Node* node, std::int64_t lane) {
        const std::string name = status.task.empty() ? "the task" : status.task;
        const auto found = histories_.find(lane);
        const states::History* history = found == histories_.end() ? nullptr : &found->second;
        states::Verdict verdict =
            history != nullptr
                ? states::verdict_of_logs(name, *history, status.last_time)
                : states::Verdict{.sentences = "No file shows the state of " + name + ". Ask for its log."};
        if (const auto listing = listings_.find({status.product, status.task}); listing != listings_.end()) {
            states::weigh_listing(name, listing->second, history, verdict);
        }
        status.state = verdict.state;
        status.since = verdict.since;
        status.summary = status.task.empty() ? upper(verdict.sentences.substr(0, 1)) + verdict.sentences.substr(1)
                                             : verdict.sentences;
        status.evidence = verdict.evidence;
        if (node != nullptr) {
            status.role = node->hop.role;
            status.upstream = node->sources.size() == 1 ? node->sources.front().from->hop.task : "";
        }
        tasks.push_back({std::move(status), std::move(verdict), node, lane});
    }

    store::Database& db_;
    routing::Network network_;
    std::map<std::int64_t, states::History> histories_;
    std::map<std::pair<std::string, std::string>, states::Listing> listings_;
};

void add_lag(store::Database& db, JudgedTask& task) {
    store::Statement lag = db.query("SELECT * FROM latest_lag WHERE lane = ? AND lag_seconds IS NOT NULL", task.lane);
    if (!lag.step()) {
        return;
    }
    TaskStatus& status = task.status;
    status.lag_seconds = std::llround(lag.real("lag_seconds"));
    status.lag_side = from_name<LagSide>(lag.text("lag_side"));
    const std::optional<Stamp> time = parse_iso_time(lag.text("time"));
    const bool is_worth_placing = status.lag_side && *status.lag_seconds * one_second >= one_minute;
    status.summary += fmt::format(
        " It was {} behind {}{}.", status.lag_seconds == 0 ? "not" : format_duration(*status.lag_seconds * one_second),
        time ? "at " + format_readable(time->local) : "when that was last measured",
        !is_worth_placing ? ""
                          : (status.lag_side == LagSide::source ? ", mostly in reading the source"
                                                                : ", mostly in writing to the target"));
    if (const Evidence line{lag.string("file"), lag.integer("line")}; std::ranges::count(status.evidence, line) == 0) {
        status.evidence.push_back(line);
    }
}

/// A task can run while a part of it carries nothing.
void note_open_trouble(store::Database& db, JudgedTask& task) {
    if (task.status.state != TaskState::running) {
        return;
    }
    for (store::Statement row = db.query("SELECT * FROM open_trouble WHERE lane = ? ORDER BY rowid", task.lane);
         row.step();) {
        const std::optional<Stamp> time = parse_iso_time(row.text("time"));
        task.status.summary +=
            fmt::format(" {}{}.", row.text("trouble"), time ? ", since " + format_readable(time->local) : "");
        task.status.evidence.push_back({row.string("file"), row.integer("line")});
    }
}

/// A task can run, with no lag of its own, and still get nothing.
void note_dead_feeder(const std::map<const routing::Node*, const TaskStatus*>& by_node, JudgedTask& task) {
    const routing::Node* node = task.status.state > TaskState::stopped ? task.node : nullptr;
    bool is_stated = true;
    for (std::size_t steps = 0; node != nullptr && node->sources.size() == 1 && steps < by_node.size(); ++steps) {
        is_stated = is_stated && node->sources.front().is_stated;
        node = node->sources.front().from;
        if (const TaskStatus& feeder = *by_node.at(node); feeder.state <= TaskState::stopped) {
            task.status.summary += fmt::format(" {}, which {} it, is down, so new changes {} reach it.", feeder.task,
                                               is_stated ? "feeds" : "seems to feed", is_stated ? "do not" : "may not");
            return;
        }
    }
}

bool is_after_failure(const JudgedTask& task, const Moment& committed) {
    const std::optional<Moment>& since = task.status.since;
    return task.status.has_failed() && since && (!committed.utc || since->utc) && elapsed(*since, committed) >= 0;
}

std::int64_t rows_after_failure(const JudgedTask& task, const Suspect& suspect) {
    return std::ranges::count_if(suspect.rows, [&](const MissingRow& row) { return is_after_failure(task, row.time); });
}

/// In a survey, all that are down. Otherwise those that had failed before a row in question was committed.
std::vector<JudgedTask> tasks_down(Investigation& investigation, const Answer& answer) {
    const Suspect& suspect = answer.suspect;
    if (!names_a_time(suspect) && !suspect.key.empty()) {
        return {};
    }
    StatusFinder finder(investigation, answer.coverage);
    std::erase_if(finder.tasks, [&](const JudgedTask& task) {
        const auto logs = std::ranges::find(answer.coverage.tasks, task.lane, &TaskCoverage::lane);
        const bool is_done =
            task.status.state == TaskState::stopped && task.node != nullptr && task.node->hop.only_loads;
        const bool holds_rows =
            (suspect.at && is_after_failure(task, *suspect.at)) || rows_after_failure(task, suspect) > 0;
        return task.status.state > TaskState::stopped || is_done || (names_a_time(suspect) && !holds_rows) ||
               answer.coverage.route.leaves_out(task.status.task) ||
               (logs != answer.coverage.tasks.end() && logs->lacks_table);
    });
    for (JudgedTask& task : finder.tasks) {
        task.node = nullptr; // It would outlive the finder's network.
    }
    return std::move(finder.tasks);
}

} // namespace

void place_rows_behind_outages(Investigation& investigation, Answer& answer) {
    if (!names_a_time(answer.suspect)) {
        return;
    }
    for (const JudgedTask& task : tasks_down(investigation, answer)) {
        const Finding* found = explanation_of(task, answer.findings);
        if (found == nullptr || found->effect != Effect::delayed) {
            continue;
        }
        Finding& finding = answer.findings[static_cast<std::size_t>(found - answer.findings.data())];
        finding.when.ongoing = true;
        if (!finding.episodes.empty()) {
            finding.episodes.back().ongoing = true;
        }
        finding.relation = Relation::during;
        finding.distance = 0;
        finding.relation_note =
            "The task was still down when its logs ended, and no later change can arrive while it is.";
        if (!answer.suspect.rows.empty()) {
            finding.rows_during = std::max(finding.rows_during.value_or(0), rows_after_failure(task, answer.suspect));
        }
    }
}

void lead_with_outages(Investigation& investigation, Answer& answer) {
    std::vector<JudgedTask> down = tasks_down(investigation, answer);
    std::vector<Finding>& findings = answer.findings;
    const auto keeps_a_task_down = [&](const Finding& finding) {
        return finding.relation != Relation::elsewhere &&
               std::ranges::any_of(down, [&](const JudgedTask& task) { return tie_of(finding, task) != Tie::none; });
    };
    const auto stays_ahead = [](const Finding& finding) { return finding.is_stated_cause || is_sure_loss(finding); };
    std::stable_partition(std::ranges::find_if_not(findings, stays_ahead), findings.end(), keeps_a_task_down);
    for (std::size_t i = 0; i < findings.size(); ++i) {
        findings[i].id = "F" + std::to_string(i + 1);
    }
    for (JudgedTask& task : down) {
        if (const Finding* finding = explain_failure(investigation.db(), task, findings)) {
            // Rows that are known to be harmed were harmed once. What only holds rows up goes on.
            findings[static_cast<std::size_t>(finding - findings.data())].when.ongoing |=
                !harms_rows(finding->effect) || finding->certainty == Certainty::lead;
        }
        answer.down.push_back(std::move(task.status));
    }
}

std::vector<TaskStatus> status(Investigation& investigation) {
    Answer survey{.coverage = coverage_of(investigation, {})};
    StatusFinder finder(investigation, survey.coverage);
    std::map<const routing::Node*, const TaskStatus*> by_node;
    for (const JudgedTask& task : finder.tasks) {
        by_node[task.node] = &task.status;
    }
    // The rules take far longer than the rest, and only a failure needs them.
    if (std::ranges::any_of(finder.tasks, &JudgedTask::shows_failure)) {
        survey = why(investigation, {});
    }
    std::vector<TaskStatus> all;
    for (JudgedTask& task : finder.tasks) {
        if (const Finding* finding = explain_failure(investigation.db(), task, survey.findings)) {
            task.status.explanation = finding->summary;
            task.status.next_step = finding->next_steps.empty() ? "" : finding->next_steps.front();
        }
        note_open_trouble(investigation.db(), task);
        add_lag(investigation.db(), task);
        note_dead_feeder(by_node, task);
        all.push_back(task.status);
    }
    return all;
}

} // namespace lostrow::analysis
