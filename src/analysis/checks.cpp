#include "analysis/checks.hpp"

#include "analysis/folding.hpp"
#include "analysis/sight/sight.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "store/too_many_steps.hpp"

#include <algorithm>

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

Check check_not_run(const rules::Rule& rule, std::string reason) {
    return {.rule = rule.id,
            .title = rule.verdict.title,
            .label = rule.label,
            .outcome = Outcome::cannot_tell,
            .reason = std::move(reason)};
}

/// Where none of them applies, the words are those of a product that the case has.
void merge(std::vector<Check>& checks, Check check, bool is_of_own_product) {
    if (checks.empty() || checks.back().rule != check.rule) {
        checks.push_back(std::move(check));
        return;
    }
    Check& held = checks.back();
    // Of the rules that share an id, one is enough to place it in lists.
    held.list_order = check.list_order = held.list_order ? held.list_order : check.list_order;
    held.records = check.records = std::max(held.records, check.records);
    if (check.outcome < held.outcome || (held.outcome == Outcome::not_applicable && is_of_own_product)) {
        held = std::move(check);
    } else if (check.outcome == held.outcome) {
        held.requests.insert(held.requests.end(), check.requests.begin(), check.requests.end());
    }
}

} // namespace

void run_checks(Investigation& investigation, const std::vector<rules::Rule>& rules, Answer& answer) {
    const Suspect& suspect = answer.suspect;
    Placer placer(investigation, suspect, answer.coverage);
    rules::Runner runner(investigation.db(), investigation.catalog(), investigation.clocks(), investigation.limits(),
                         {placer.table(), std::string(suspect.op ? name_of(*suspect.op) : ""),
                          suspect.key.empty() ? "" : to_json(suspect.key),
                          time_on_logs_clock(investigation.clocks(), answer)});
    const std::vector<std::string> products = investigation.db().texts("SELECT DISTINCT product FROM source");
    const sight::Sight sight(investigation, suspect, answer.coverage);
    for (const rules::Rule& rule : rules) {
        Folder folder(rule, suspect, answer.coverage);
        Check check;
        try {
            if (rule.fault) {
                throw Error(*rule.fault);
            }
            if (rule.from_user) {
                rules::check_queries(rule, investigation.db());
            }
            check = runner.run(
                rule, [&](const rules::Episode& episode) { folder.add(episode, placer.place(episode, rule.records)); });
            folder.finish(answer.findings, answer.notes);
            sight.judge(rule, check);
        } catch (const store::TooManySteps& error) {
            answer.failed_rules.push_back(error.problem());
            check = check_not_run(rule, "It needs more steps than --limit sql-steps allows.");
        } catch (const Error& error) {
            if (!rule.from_user) {
                throw;
            }
            answer.failed_rules.push_back(error.problem());
            check = check_not_run(rule, "The rule in " + rule.file + " could not be run.");
        }
        merge(answer.checks, std::move(check),
              std::ranges::find_first_of(rule.products, products) != rule.products.end());
    }
}

} // namespace lostrow::analysis
