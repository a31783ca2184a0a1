#include "analysis/casework/cause.hpp"
#include "analysis/casework/confirmations.hpp"
#include "analysis/casework/next_step.hpp"
#include "analysis/casework/repair.hpp"
#include "analysis/checks.hpp"
#include "analysis/compare/in_case.hpp"
#include "analysis/defect_notes.hpp"
#include "analysis/ranking.hpp"
#include "analysis/route/routes.hpp"
#include "analysis/rows/weighing.hpp"
#include "analysis/status/outages.hpp"
#include "analysis/story.hpp"
#include "analysis/time/row_time.hpp"
#include "analysis/unknown_messages.hpp"
#include "lostrow/analysis/dismissals.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "lostrow/model/table_name.hpp"
#include "lostrow/model/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lostrow::analysis {
namespace {

/// Returns the table that was probably meant, if there is one.
std::optional<std::string> note_unknown_table(Investigation& investigation, Answer& answer) {
    const std::string table = investigation.source_table(answer.suspect.table);
    static constexpr std::string_view named =
        "SELECT table_name FROM event_table UNION ALL SELECT table_name FROM raw_setting UNION ALL "
        "SELECT table_name FROM changes UNION ALL SELECT target_name FROM table_alias";
    if (table.empty() ||
        investigation.db().integer(fmt::format("SELECT 1 FROM ({}) WHERE same_table(table_name, ?)", named), table)) {
        return std::nullopt;
    }
    std::vector<std::string> known = investigation.db().texts(
        fmt::format("SELECT DISTINCT table_name FROM ({}) WHERE table_name IS NOT NULL ORDER BY 1 LIMIT 20000", named));
    if (known.empty()) {
        return std::nullopt; // A resumed run names no table unless something goes wrong with one.
    }
    if (!contains(table, ".")) {
        std::ranges::for_each(known, [](std::string& name) { name.erase(0, name.rfind('.') + 1); });
    }
    auto guess = closest(table, known);
    answer.notes.push_back(
        fmt::format("No recognised line names the table {}.{}", table, guess ? " Did you mean " + *guess + "?" : ""));
    return guess;
}

/// "No selection includes this table" is true of every misspelt name, and must not send anyone to change a task.
void doubt_findings_on_typed_name(Answer& answer, const std::string& meant) {
    for (Finding& finding : answer.findings) {
        if (finding.relation != Relation::elsewhere &&
            equals_ignoring_case(finding.table, normalize_table(answer.suspect.table))) {
            finding.certainty = Certainty::lead;
            finding.against.push_back("The name may be a slip for " + meant + ".");
        }
    }
}

void note_weak_ground(Investigation& investigation, Answer& answer) {
    const Coverage& coverage = answer.coverage;
    std::vector<std::string> uncovered;
    for (const TaskCoverage& task : coverage.tasks) {
        if (coverage.status == CoverageStatus::covered && task.status != CoverageStatus::covered && !task.lacks_table &&
            !task.task.empty()) {
            uncovered.push_back(task.task);
        }
    }
    if (!uncovered.empty()) {
        answer.notes.push_back(
            "Nothing is ruled out for a task whose logs miss that time: " + shorten(join(uncovered, ", "), 120) + ".");
    }
    if (const auto skew = investigation.db().integer("SELECT value FROM facts WHERE kind = 'skew'");
        skew && *skew != 0 && answer.suspect.at) {
        answer.notes.push_back(fmt::format("The source's clock is stated to be {} {}, so \"near\" is that much wider.",
                                           format_duration(*skew), *skew > 0 ? "ahead" : "behind"));
    }
}

/// Each part needs those before it.
void advise(Investigation& investigation, Answer& answer) {
    const requests::Subject subject = requests::subject_of(investigation, answer);
    mark_checks_that_bear(investigation, answer);
    requests::drop_steps_already_met(investigation, subject, answer);
    answer.repair = repair_for(investigation, answer, subject);
    answer.requests = requests::choose(investigation, subject, answer);
    answer.next_step = next_step_of(answer);
}

} // namespace

Answer why(Investigation& investigation, const Suspect& suspect) {
    Answer answer{.suspect = suspect, .coverage = coverage_of(investigation, suspect)};
    const std::optional<std::string> meant = note_unknown_table(investigation, answer);
    note_weak_ground(investigation, answer);
    RowClock clock = run_checks(investigation, investigation.rules(), answer);
    note_other_routes(answer);
    if (!suspect.table.empty() && !suspect.key.empty()) {
        answer.trace = trace_row(investigation, suspect);
        weigh_trace(*answer.trace, answer);
    }
    place_rows_behind_outages(investigation, answer);
    mark_delays_that_hold(clock, answer);
    mark_repairs(investigation, answer);
    if (suspect.comparison) {
        weigh_compared_rows(investigation, answer);
    } else if (!suspect.rows.empty()) {
        weigh_listed_rows(investigation, answer);
    }
    if (meant) {
        doubt_findings_on_typed_name(answer, *meant);
    }
    apply_dismissals(investigation, answer.findings);
    rank(answer.findings);
    apply_confirmations(investigation, answer);
    lead_with_outages(investigation, answer);
    answer.row_time = row_time_of(clock, answer);
    tell_story(investigation, answer);
    note_known_defects(investigation, answer);
    answer.unknown = unknown_messages(investigation, answer);
    advise(investigation, answer);
    if (meant) {
        answer.next_step.insert(0, "Check the table's name: did you mean " + *meant + "? If it is right: ");
    }
    return answer;
}

} // namespace lostrow::analysis
