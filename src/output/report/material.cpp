#include "output/report/material.hpp"

#include "analysis/casework/confirmations.hpp"
#include "analysis/compare/comparison.hpp"
#include "lostrow/model/text.hpp"
#include "output/answer_parts.hpp"
#include "output/report/words.hpp"
#include "output/route_text.hpp"
#include "output/status_text.hpp"

#include <algorithm>
#include <set>

namespace lostrow::output::report {
namespace {

template <class T>
void keep_first(std::vector<T>& items, std::size_t most) {
    items.resize(std::min(items.size(), most));
}

/// So that the report's size does not grow with the logs.
analysis::Answer bounded(analysis::Answer answer) {
    keep_first(answer.findings, most_findings);
    for (std::size_t i = most_findings_in_full; i < answer.findings.size(); ++i) {
        keep_first(answer.findings[i].episodes, 1);
    }
    keep_first(answer.unknown, 20);
    keep_first(answer.clusters, 20);
    if (answer.trace) {
        keep_first(answer.trace->changes, 30);
    }
    return answer;
}

std::string suspect_words(const analysis::Suspect& suspect) {
    std::vector<std::string> parts;
    if (!suspect.key.empty()) {
        parts.push_back(key_words(suspect.key));
    }
    if (suspect.at) {
        constexpr std::array<std::string_view, 3> verbs = {"inserted ", "updated ", "deleted "};
        const std::string verb(suspect.op ? verbs.at(static_cast<std::size_t>(*suspect.op)) : "changed ");
        parts.push_back(
            verb + (suspect.at->utc ? format_readable(*suspect.at->utc) + " UTC" : format_readable(suspect.at->local)));
    }
    if (!suspect.rows.empty()) {
        parts.push_back("a list of " + counted(std::ssize(suspect.rows), "row"));
    }
    return join(parts, ", ");
}

/// With the zone, where every log has the same.
std::string logs_words(const analysis::Coverage& coverage) {
    std::set<std::optional<int>> offsets;
    for (const analysis::TaskCoverage& task : coverage.tasks) {
        if (task.period.start) {
            offsets.insert(task.utc_offset);
        }
    }
    const std::optional<int> offset = offsets.size() == 1 ? *offsets.begin() : std::nullopt;
    return interval_words(logged_period(coverage)) + (offset ? " (" + format_offset(*offset) + ")" : "");
}

std::string value_words(const dossier::Listing::Value& value) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
        return with_commas(*number);
    }
    const auto* time = std::get_if<Stamp>(&value);
    return time != nullptr ? format_readable(time->local) : shorten(std::get<std::string>(value), 200);
}

} // namespace

Material::Material(analysis::Investigation& open_case, analysis::Answer unmasked, ReportOptions report_options)
    : options(std::move(report_options)), investigation(open_case), db(investigation.db()),
      masker(investigation, unmasked.suspect, options.disclosure),
      findings_left_out(std::max<std::int64_t>(0, std::ssize(unmasked.findings) - std::int64_t{most_findings})),
      answer(masker.answer(bounded(std::move(unmasked)))), citations(db, masker, is_for_customer() ? 0 : 2) {
    if (options.case_name.empty()) {
        options.case_name = some_of(dossier::input_roots(db), 2);
    }
}

std::string Material::worded(std::string_view sentence) const {
    return is_for_customer() ? without_tool_advice(sentence) : std::string(sentence);
}

std::string product_names(const analysis::Coverage& coverage) {
    std::vector<std::string> names;
    names.reserve(coverage.tasks.size());
    for (const analysis::TaskCoverage& task : coverage.tasks) {
        names.push_back(task.product_name);
    }
    return some_of(names, 3);
}

std::string task_names(const analysis::Coverage& coverage) {
    std::vector<std::string> names;
    names.reserve(coverage.tasks.size());
    for (const analysis::TaskCoverage& task : coverage.tasks) {
        names.push_back(shorten(task.task, 80));
    }
    return some_of(names, 3);
}

Interval logged_period(const analysis::Coverage& coverage) {
    Interval period;
    for (const analysis::TaskCoverage& task : coverage.tasks) {
        if (task.period.start && (!period.start || task.period.start->local < period.start->local)) {
            period.start = task.period.start;
        }
        if (task.period.end && (!period.end || task.period.end->local > period.end->local)) {
            period.end = task.period.end;
        }
    }
    return period;
}

Block case_summary(const Material& material) {
    const analysis::Answer& answer = material.answer;
    const std::string tasks = task_names(answer.coverage);
    Block summary = facts();
    summary.add_fact("Case", material.options.case_name);
    summary.add_fact("Product", product_names(answer.coverage));
    summary.add_fact(contains(tasks, " and ") ? "Tasks" : "Task", tasks);
    summary.add_fact("Route", material.worded(route_words(answer)));
    summary.add_fact("Logs", logs_words(answer.coverage));
    if (!answer.coverage.excerpts.empty()) {
        summary.add_fact("Excerpts", excerpts_text(answer.coverage.excerpts));
    }
    summary.add_fact("Inputs with problems", unread_files_text(answer.coverage.unread));
    summary.add_fact("Down", material.worded(join(outage_lines(answer.down, 3), " ")));
    summary.add_fact("As reported", suspect_words(answer.suspect));
    if (material.options.disclosure == Disclosure::revealed) {
        summary.add_fact("Handle with care", strong("Row values are not masked"));
    }
    return summary;
}

std::string report_title(const Material& material) {
    const analysis::Suspect& suspect = material.answer.suspect;
    std::vector<std::string> tables = {suspect.table};
    for (std::size_t i = 0; i < std::min<std::size_t>(suspect.rows.size(), 1000); ++i) {
        tables.push_back(suspect.rows[i].table);
    }
    if (const std::string named = some_of(tables, 2); !named.empty()) {
        const bool has_every_row = suspect.comparison && !suspect.comparison->lacks_rows();
        return (has_every_row ? "Comparison of source and target for " : "Rows reported missing from ") + named;
    }
    return suspect.at ? "Rows reported missing at " + format_readable(suspect.at->local) : "Review of replication logs";
}

Text finding_link(const Finding& finding) {
    return link(finding.id, "#" + finding.id);
}

std::string masking_note(const Material& material, std::string_view document) {
    if (material.options.disclosure == Disclosure::revealed) {
        return "Row values, hosts and user names are not masked in this " + std::string(document) +
               ". Share it only with those who may see "
               "the data. Credentials were removed when the files were read.";
    }
    return "Row values, and any other word that might be one, such as a host or a user name, are replaced by tokens "
           "like ‹v1›. One value has one token throughout. Text that could not be masked safely is marked ‹left "
           "out›. " +
           std::string(material.answer.suspect.key.empty() ? "" : "The key of the reported row is shown as given. ") +
           (!analysis::typed_words(material.db).empty() ? "An engineer's own words are shown as typed. " : "") +
           "Credentials are never shown.";
}

Block table_of(const dossier::Listing& listing) {
    Block block = table(listing.columns);
    for (const std::vector<dossier::Listing::Value>& row : listing.rows) {
        std::vector<Text> cells;
        std::ranges::transform(row, std::back_inserter(cells), value_words);
        block.add_row(std::move(cells));
    }
    if (listing.more > 0) {
        std::vector<Text> cells(block.columns.size());
        cells.front() = "and " + with_commas(listing.more) + " more";
        block.rows.push_back({std::move(cells), "", "minor"});
    }
    return block;
}

} // namespace lostrow::output::report
