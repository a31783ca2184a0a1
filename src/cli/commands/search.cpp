#include "analysis/record_search.hpp"
#include "cli/filter_options.hpp"
#include "cli/names.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/analysis/contents.hpp"
#include "lostrow/output/listings.hpp"
#include "model/paths.hpp"
#include "store/text_filter.hpp"

#include <fmt/core.h>
#include <utility>

namespace lostrow::cli {
namespace {

constexpr std::int64_t most_search_context = 1000;

store::RecordQuery search_query(const Arguments& arguments, const std::string& text) {
    if (text.empty()) {
        throw Error("the text to search for is empty", "to see every record: lostrow timeline --all");
    }
    if (!arguments.has("regex")) {
        return {.any_of = {text}, .whole_words = arguments.has("word"), .ignore_case = arguments.has("ignore-case")};
    }
    const std::string bounded = fmt::format("(?:^|[^[:alnum:]])(?:{})(?:$|[^[:alnum:]])", text);
    return {.regex = (arguments.has("ignore-case") ? "(?i)" : "") + (arguments.has("word") ? bounded : text)};
}

output::Row search_row(const analysis::SearchLine& line, const store::Clocks& clocks) {
    const store::StoredRecord& stored = line.stored;
    const Record& record = stored.record;
    output::Cell time;
    output::Cell utc;
    if (record.time) {
        const Moment moment = clocks.moment(stored.source_id, record.line, *record.time);
        time = format_time(moment.local, moment.digits);
        utc = moment.utc ? output::Cell(format_utc(*moment.utc, moment.digits)) : output::Cell();
    }
    return {stored.file,
            record.line,
            time,
            utc,
            store::or_null(name_of(record.severity)),
            store::or_null(record.component),
            store::or_null(record.thread),
            store::or_null(record.code),
            record.text.empty() ? record.raw : record.text,
            store::or_null(line.task)};
}

analysis::SearchTotals print_search_rows(Invocation& call, analysis::Investigation& investigation,
                                         const analysis::SearchQuery& query) {
    const store::TextFilter checked(query.text); // A bad pattern is refused before the headings are printed.
    std::vector<std::string> columns = {"file",      "line",   "time", "utc",  "severity",
                                        "component", "thread", "code", "text", "task"};
    const bool has_context = call.arguments.has("context");
    if (has_context) {
        columns.emplace_back("match");
    }
    const auto rows = call.rows(columns);
    const auto totals = analysis::search_records(investigation, query, [&](const analysis::SearchLine& line) {
        output::Row row = search_row(line, investigation.clocks());
        if (has_context) {
            row.push_back(output::Cell::json(line.is_match ? "true" : "false"));
        }
        rows->row(row);
    });
    rows->finish();
    return totals;
}

analysis::SearchTotals print_search_text(Invocation& call, analysis::Investigation& investigation,
                                         const analysis::SearchQuery& query, std::string_view highlighted) {
    const analysis::FileNames names(investigation.db());
    const std::set<std::int64_t> binary = analysis::binary_sources(investigation.db());
    bool is_first = true;
    const auto totals = analysis::search_records(investigation, query, [&](const analysis::SearchLine& line) {
        const std::string file = names.shortest(line.stored.file);
        const bool is_binary = binary.contains(line.stored.source_id);
        call.out.write(!std::exchange(is_first, false) && line.follows_gap ? "--\n" : "");
        call.out.write(line.is_match ? output::record_text(file, line.stored.record, is_binary, highlighted, call.style)
                                     : output::context_text(file, line.stored.record, is_binary, call.style));
    });
    if (totals.matches == 0) {
        const analysis::RecordFilter& filter = query.filter;
        const bool is_filtered = filter.from || filter.to || !filter.task.empty() || !filter.severities.empty();
        call.note(std::string(is_filtered ? "No record matches both the text and the filters." : "No record matches.") +
                  (call.arguments.has("ignore-case") ? "" : " -i ignores case."));
    }
    return totals;
}

void run_search(Invocation& call) {
    const std::string text = call.arguments.take_operand("a TEXT to search for");
    const std::vector<std::string>& inputs = call.arguments.operands();
    if (is_there(text) && !inputs.empty() && inputs.back() != "-" && !names_files(inputs.back())) {
        throw Error(fmt::format("'{}' is no file; the text comes before the inputs", inputs.back()),
                    "usage: lostrow search TEXT [INPUT...]");
    }
    const analysis::SearchQuery query{.text = search_query(call.arguments, text),
                                      .filter = record_filter(call.arguments),
                                      .context = call.arguments.integer("context", 0, most_search_context).value_or(0),
                                      .most = call.arguments.integer("max-count", 1, INT64_MAX)};
    analysis::Investigation investigation = call.open_case();
    const analysis::SearchTotals totals =
        call.format() == output::RowFormat::text
            ? print_search_text(call, investigation, query, call.arguments.has("regex") ? "" : text)
            : print_search_rows(call, investigation, query);
    warn_of_unknown_zones(call, totals.without_zone);
    warn_of_unknown_names(call, investigation.db());
}

Command search_command() {
    return {
        .name = "search",
        .order = 50,
        .summary = "Find records by their text, verbose ones too",
        .operands = "TEXT [INPUT...]",
        .description = "TEXT is a plain substring unless an option says otherwise. It is sought in the whole "
                       "record, header included. Files come earliest first, and lines that two copies of a log "
                       "share come once. To find a row's key in every encoding, use trace.",
        .examples = {{"A substring", "lostrow search ORA-01403 pkg.zip"},
                     {"A whole value, which is far quicker in a large case",
                      "lostrow search 143005 --word --case 48211.db"},
                     {"One task's errors since a time, with what came around them",
                      R"(lostrow search ORA- pkg.zip --task ORD_SF --severity error --from "2025-03-11 08:00" -C 2)"},
                     {"A pattern", R"(lostrow search "ORA-031[0-9]+" --regex pkg.zip)"}},
        .options = {{.name = "word", .help = "Only where no letter or digit is next to it.", .letter = 'w'},
                    {.name = "regex", .help = "TEXT is a regular expression, in RE2 syntax."},
                    {.name = "ignore-case", .help = "Match capitals and small letters alike.", .letter = 'i'},
                    {.name = "max-count", .value = "N", .help = "Stop after this many records.", .letter = 'm'},
                    {.name = "context",
                     .value = "N",
                     .help = "Also print this many records to either side of each match.",
                     .letter = 'C'},
                    from_option(),
                    to_option(),
                    task_option(),
                    severity_option(),
                    format_option()},
        .groups = {case_options()},
        .run = run_search};
}

const Registration search_registration{search_command};

} // namespace
} // namespace lostrow::cli
