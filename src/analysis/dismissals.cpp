#include "lostrow/analysis/dismissals.hpp"

#include "analysis/casework/confirmations.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "lostrow/input/credentials.hpp"

namespace lostrow::analysis {
namespace {

std::string first_place(const Finding& finding) {
    return finding.evidence.empty()
               ? ""
               : finding.evidence.front().file + ":" + std::to_string(finding.evidence.front().line);
}

std::string first_time(const Finding& finding) {
    return finding.when.start ? format_time(finding.when.start->local) : "";
}

// The start time also identifies an episode, because a fuller copy of a log moves its evidence to that copy.
constexpr std::string_view dismissals_sql = R"sql(
    SELECT id, value FROM facts
    WHERE kind = 'dismissal' AND attrs ->> 'rule' = ?1 AND attrs ->> 'variant' = ?2 AND attrs ->> 'task' = ?3
      AND attrs ->> 'table' = ?4 AND (attrs ->> 'place' = ?5 OR attrs ->> 'start' = nullif(?6, ''))
      AND attrs ->> 'count' >= ?7
    ORDER BY id DESC)sql";

store::Statement& seek_dismissals(store::Statement& dismissals, const Finding& finding) {
    return dismissals.with(finding.rule, finding.variant, finding.task, finding.table, first_place(finding),
                           first_time(finding), finding.count);
}

} // namespace

store::Fact dismissal_of(const Finding& finding, std::string reason) {
    std::string subject = finding.rule;
    for (const std::string& part : {finding.table, first_place(finding)}) {
        subject += part.empty() ? "" : " " + part;
    }
    Attributes identity;
    identity.text("rule", finding.rule).text("variant", finding.variant).text("task", finding.task);
    identity.text("table", finding.table).text("place", first_place(finding)).text("start", first_time(finding));
    return {"dismissal", subject, std::move(reason), identity.number("count", finding.count)};
}

void apply_dismissals(Investigation& investigation, std::vector<Finding>& findings) {
    if (!investigation.db().integer("SELECT 1 FROM facts WHERE kind = 'dismissal'")) {
        return;
    }
    store::Statement dismissal = investigation.db().prepare(dismissals_sql);
    for (Finding& finding : findings) {
        if (seek_dismissals(dismissal, finding).step()) {
            finding.dismissed_because = input::mask_credentials(dismissal.text("value"));
        }
    }
}

std::vector<std::int64_t> dismissals_of(store::Database& db, const Finding& finding) {
    std::vector<std::int64_t> ids;
    store::Statement dismissal = db.prepare(dismissals_sql);
    for (seek_dismissals(dismissal, finding); dismissal.step();) {
        ids.push_back(dismissal.integer("id"));
    }
    return ids;
}

} // namespace lostrow::analysis
