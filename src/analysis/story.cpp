#include "analysis/story.hpp"

#include "lostrow/analysis/investigation.hpp"
#include "lostrow/model/table_name.hpp"
#include "lostrow/model/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace lostrow::analysis {
namespace {

/// The last load of a table by one task, if it finished with its counts in order.
struct SoundLoad {
    std::string task;
    Moment began;
    Evidence evidence;
};

/// The source's names for the tables that the question is about.
std::set<std::string> asked_tables(Investigation& investigation, const Suspect& suspect) {
    std::set<std::string> typed;
    for (const MissingRow& row : suspect.rows) {
        typed.insert(row.table);
    }
    if (!suspect.table.empty()) {
        typed = {suspect.table};
    }
    std::set<std::string> tables;
    for (const std::string& table : typed) {
        tables.insert(investigation.source_table(table));
    }
    return tables;
}

class Repairs {
public:
    Repairs(Investigation& investigation, const Answer& answer)
        : db_(investigation.db()), route_(answer.coverage.route), tables_(asked_tables(investigation, answer.suspect)),
          last_commit_(answer.suspect.at) {
        for (const MissingRow& row : answer.suspect.rows) {
            last_commit_ = !last_commit_ || elapsed(*last_commit_, row.time) > 0 ? row.time : *last_commit_;
        }
    }

    /// The one table that a repair would have to be of; empty if there is not just one.
    std::string table_of(const Finding& finding) const {
        return tables_.size() == 1 ? *tables_.begin() : (tables_.empty() ? finding.table : "");
    }

    const SoundLoad* load_after(const Finding& finding) {
        const std::string table = table_of(finding);
        if (table.empty() || !harms_rows(finding.effect) || finding.is_standing || finding.is_symptom ||
            finding.relation == Relation::elsewhere || finding.when.ongoing || !finding.when.start) {
            return nullptr;
        }
        const std::vector<SoundLoad>& loads = loads_of(table);
        const auto found = std::ranges::find_if(loads, [&](const SoundLoad& load) {
            const bool shares_target =
                load.task == finding.task || std::ranges::count(route_.hops, load.task, &Hop::task) > 0;
            return shares_target && elapsed(finding.when.end.value_or(*finding.when.start), load.began) > 0 &&
                   (!last_commit_ || elapsed(*last_commit_, load.began) > 0);
        });
        return found == loads.end() ? nullptr : &*found;
    }

private:
    const std::vector<SoundLoad>& loads_of(const std::string& table) {
        if (!is_read_) {
            is_read_ = true;
            for (store::Statement load =
                     db_.query("SELECT task, d.table_name, local_us, utc_us, file, line FROM latest_load d "
                               "CROSS JOIN events e ON e.seq = d.seq "
                               "WHERE started AND finished AND mismatch IS NULL AND local_us NOT NULL");
                 load.step();) {
                const std::string_view name = load.text("table_name");
                if (tables_.empty() || same_table(name, table)) {
                    loads_[lower(tables_.empty() ? name : table)].push_back(
                        {load.string("task"),
                         {load.integer("local_us"), 0, load.maybe_integer("utc_us")},
                         {load.string("file"), load.integer("line")}});
                }
            }
        }
        return loads_[lower(table)];
    }

    store::Database& db_;
    const Route& route_;
    std::set<std::string> tables_;
    std::optional<Moment> last_commit_;
    std::map<std::string, std::vector<SoundLoad>> loads_;
    bool is_read_ = false;
};

bool can_lead_a_story(const Finding& finding) {
    if (finding.is_stated_cause) {
        return !finding.is_symptom && !finding.repaired;
    }
    // In a survey, a lead has nothing to tie it to a symptom.
    return harms_rows(finding.effect) && !finding.is_symptom && finding.explains_op && finding.weight >= 0 &&
           finding.dismissed_because.empty() && !finding.repaired &&
           (finding.relation ? finding.relation == Relation::during : finding.certainty != Certainty::lead);
}

bool follows(const Finding& symptom, const Finding& cause, const std::set<std::string>& tables, const Route& route) {
    const auto is_its_table = [&](const std::string& table) { return same_table(symptom.table, table); };
    const bool shares_table =
        tables.empty() ? cause.table.empty() || is_its_table(cause.table) : std::ranges::any_of(tables, is_its_table);
    const bool shares_route =
        symptom.task == cause.task || std::ranges::count(route.hops, symptom.task, &Hop::task) > 0;
    const bool is_later = !cause.when.start || !symptom.when.start || cause.is_standing ||
                          elapsed(*cause.when.start, *symptom.when.start) >= 0;
    return symptom.is_symptom && harms_rows(symptom.effect) && symptom.dismissed_because.empty() && shares_table &&
           shares_route && is_later;
}

} // namespace

void mark_repairs(Investigation& investigation, Answer& answer) {
    Repairs repairs(investigation, answer);
    for (Finding& finding : answer.findings) {
        if (const SoundLoad* load = repairs.load_after(finding)) {
            finding.repaired = load->began;
            finding.against.push_back(fmt::format("The reload of {} at {} would have put this right.",
                                                  repairs.table_of(finding), format_readable(load->began.local)));
        }
    }
}

void tell_story(Investigation& investigation, Answer& answer) {
    const auto repaired =
        std::ranges::find_if(answer.findings, [](const Finding& one) { return one.repaired.has_value(); });
    if (repaired != answer.findings.end()) {
        Repairs repairs(investigation, answer);
        if (const SoundLoad* load = repairs.load_after(*repaired)) {
            answer.notes.push_back(fmt::format("{0} was loaded at {1} ({2}:{3}), after {4}. That reload would have put "
                                               "right what {4} did, so a row that is still missing has another cause.",
                                               repairs.table_of(*repaired), format_readable(load->began.local),
                                               load->evidence.file, load->evidence.line, repaired->id));
        }
    }
    if (answer.findings.empty() || !can_lead_a_story(answer.findings.front())) {
        return;
    }
    const Finding& cause = answer.findings.front();
    const std::set<std::string> tables = asked_tables(investigation, answer.suspect);
    answer.story = {cause.id};
    for (Finding& finding : answer.findings) {
        if (follows(finding, cause, tables, answer.coverage.route)) {
            finding.follows_from = cause.id;
            // Only a key ties a symptom to these rows. Any other may be of rows that went missing in another way.
            const bool is_sure = !finding.named_rows.empty() && cause.certainty != Certainty::lead;
            finding.relation_note = fmt::format(
                "{}It {} from {}.", finding.named_rows.empty() ? "A symptom. " : finding.relation_note + " ",
                is_sure ? "follows" : "would follow", cause.id);
            answer.story.push_back(finding.id);
        }
    }
}

} // namespace lostrow::analysis
