#include "analysis/compare/in_case.hpp"
#include "cli/compare_options.hpp"
#include "cli/invocation.hpp"
#include "cli/report_options.hpp"
#include "cli/shared_options.hpp"
#include "input/stream.hpp"
#include "lostrow/output/json.hpp"
#include "model/paths.hpp"
#include "output/comparison_text.hpp"

#include <cerrno>

namespace lostrow::cli {
namespace {

/// The file of `-o`. It is opened at the first row, so a comparison that fails leaves an older list as it was.
class KeyList {
public:
    explicit KeyList(std::string path) : path_(std::move(path)) {}

    output::RowWriter& rows() {
        if (!rows_) {
            file_ = platform::open_to_write(path_, platform::Writing::over_any);
            if (!file_) {
                throw Error("cannot write " + path_ + ": " + input::system_reason(errno), "give -o another name");
            }
            rows_ = output::make_row_writer(out_.emplace(file_.get()), output::RowFormat::csv, {},
                                            output::difference_columns());
        }
        return *rows_;
    }

    void finish() {
        rows().finish();
        out_->flush();
    }

private:
    std::string path_;
    platform::File file_;
    std::optional<output::Writer> out_;
    std::unique_ptr<output::RowWriter> rows_;
};

void refuse_to_overwrite_export(const Arguments& arguments, link::CaseRequest read) {
    for (const std::string_view option : {"source-rows", "target-rows"}) {
        read.inputs.push_back({arguments.value(option)});
    }
    refuse_to_overwrite_input(arguments.value("output"), read);
}

void run_compare(Invocation& call) {
    const Arguments& arguments = call.arguments;
    std::optional<analysis::CompareRequest> request = compare_request(arguments);
    if (!request) {
        throw Error("compare needs an export of each side", "pass --source-rows FILE and --target-rows FILE");
    }
    link::CaseRequest settings = case_settings(arguments);
    refuse_to_overwrite_export(arguments, settings);
    std::optional<analysis::Investigation> investigation;
    if (!settings.inputs.empty() || arguments.has("case")) {
        settings = case_request(arguments);
        settings.update_in_place |= arguments.has("case");
        analysis::complete_from_case(investigation.emplace(call.open_case(std::move(settings))),
                                     arguments.value("task"), *request);
    }
    const bool prints_keys = call.format() == output::RowFormat::csv || call.format() == output::RowFormat::jsonl ||
                             arguments.value("output") == "-";
    const bool writes_keys = arguments.has("output") && arguments.value("output") != "-";
    const auto printed =
        !prints_keys
            ? nullptr
            : output::make_row_writer(call.out, arguments.has("format") ? call.format() : output::RowFormat::csv,
                                      call.style, output::difference_columns());
    KeyList list(arguments.value("output"));
    request->wants_values = true;
    if (prints_keys || writes_keys) {
        request->each_difference = [&](const analysis::Comparison& comparison, const analysis::Difference& difference) {
            if (prints_keys) {
                printed->row(output::difference_row(comparison, difference));
            }
            if (writes_keys) {
                list.rows().row(output::difference_row(comparison, difference));
            }
        };
    }
    const analysis::Comparison comparison = run_comparison(std::move(*request));
    if (investigation) {
        keep_in_case(arguments, *investigation, comparison);
    }
    if (writes_keys) {
        list.finish();
    }
    if (prints_keys) {
        printed->finish();
    } else if (call.format() == output::RowFormat::json) {
        call.out.write(output::json_document(output::comparison_json(comparison).to_json()));
    } else {
        call.out.write(output::comparison_text(comparison, call.style, arguments.has("reveal")));
    }
}

Command compare_command() {
    return {
        .name = "compare",
        .order = 17,
        .summary = "Which rows differ between two exports, and what they share",
        .operands = "[INPUT...]",
        .description =
            "Compares an export of a source table with one of its target, in any row order. It counts the rows that "
            "are missing, extra, different, duplicated or pending, and looks for what they have in common. Values "
            "that mean the same are equal, such as 1.50 and 1.5.\n\n"
            "Inputs are optional: DDL gives the key, and a task's export its renamed columns. To go on to the "
            "cause, give why the same options and the logs. --format csv and jsonl list the differing keys.",
        .examples = {{"Compare two exports",
                      "lostrow compare --source-rows src.csv --target-rows dw.csv --key-column ID"},
                     {"List the keys", "lostrow compare --source-rows src.csv --target-rows dw.xlsx -o keys.csv"}},
        .options = {{.name = "table", .value = "TABLE", .help = "The table that was exported."},
                    {.name = "task",
                     .value = "TASK",
                     .help = "The task whose renames of columns apply, if the case has several."},
                    {.name = "output",
                     .value = "FILE",
                     .help = "Write the differing keys as CSV, which --rows reads.",
                     .completes = Completes::files,
                     .letter = 'o'},
                    {.name = "reveal", .help = "Show examples of the values that differ, not only of their keys."},
                    format_option()},
        .groups = {{"The two exports", compare_options()}, case_options()},
        .run = run_compare};
}

const Registration compare_registration{compare_command};

} // namespace
} // namespace lostrow::cli
