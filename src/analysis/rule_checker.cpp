#include "analysis/rule_checker.hpp"

#include "analysis/folding.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "store/too_many_steps.hpp"

namespace lostrow::analysis {
namespace {

/// Empty if there is none, or if it is an instant and no log's zone is known.
std::string time_on_logs_clock(const store::Clocks& clocks, const Answer& answer) {
    const std::optional<Moment>& at = answer.suspect.at;
    if (!at || !at->utc) {
        return at ? format_time(at->local, at->digits) : "";
    }
    for (const TaskCoverage& task : answer.coverage.tasks) {
        if (const auto local = clocks.to_local(task.source_id, *at->utc)) {
            return format_time(*local, at->digits);
        }
    }
    return "";
}

RuleResult not_run(const rules::Rule& rule, std::string reason, const Error& error) {
    return {.check = {.rule = rule.id,
                      .title = rule.verdict.title,
                      .label = rule.label,
                      .outcome = Outcome::cannot_tell,
                      .reason = std::move(reason)},
            .failure = error.problem()};
}

} // namespace

RuleChecker::RuleChecker(Investigation& investigation, const Answer& answer, const RowClock& clock)
    : db_(investigation.db()), suspect_(answer.suspect), coverage_(answer.coverage),
      placer_(investigation, suspect_, coverage_, clock),
      runner_(db_, investigation.catalog(), investigation.clocks(), investigation.limits(),
              {placer_.table(), std::string(suspect_.op ? name_of(*suspect_.op) : ""),
               suspect_.key.empty() ? "" : to_json(suspect_.key), time_on_logs_clock(investigation.clocks(), answer)}) {
}

RuleResult RuleChecker::run(const rules::Rule& rule) {
    try {
        if (rule.fault) {
            throw Error(*rule.fault);
        }
        if (rule.from_user) {
            rules::check_queries(rule, db_);
        }
        Folder folder(rule, suspect_, coverage_);
        RuleResult result{runner_.run(
            rule, [&](const rules::Episode& episode) { folder.add(episode, placer_.place(episode, rule.records)); })};
        folder.finish(result.findings, result.notes);
        return result;
    } catch (const store::TooManySteps& error) {
        return not_run(rule, "It needs more steps than --limit sql-steps allows.", error);
    } catch (const Error& error) {
        if (!rule.from_user) {
            throw;
        }
        return not_run(rule, "The rule in " + rule.file + " could not be run.", error);
    }
}

} // namespace lostrow::analysis
