#include "analysis/casework/changes.hpp"
#include "cli/asked.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/output/json.hpp"
#include "output/answer_parts.hpp"

#include <fmt/core.h>

namespace lostrow::cli {
namespace {

void print_finding_rows(Invocation& call, const std::vector<Finding>& findings) {
    const auto rows = call.rows(output::finding_columns());
    for (const Finding& finding : findings) {
        rows->row(output::finding_row(finding));
    }
    rows->finish();
}

/// Keeps what the latest upload brought, under the numbers that the whole answer gives. Returns a line that says so.
std::string keep_new_findings(Asked& asked, const link::CaseRequest& request, analysis::Answer& answer) {
    const std::vector<std::string> files = analysis::latest_upload(asked.investigation);
    if (files.empty()) {
        return "The case records no files that were added after its first, so every finding counts as new.";
    }
    analysis::Investigation earlier(
        {.case_file = request.case_file, .options = request.options, .before_latest_upload = true});
    const analysis::Answer before = analysis::why(earlier, asked.suspect());
    std::vector<Finding> brought;
    for (const Finding* finding : analysis::changes_between(before, answer).brought) {
        brought.push_back(*finding);
    }
    const std::int64_t in_all = std::ssize(answer.findings);
    answer.findings = std::move(brought);
    return fmt::format("The latest upload ({}{}) brought {}.", files.front(),
                       files.size() > 1 ? " and " + counted(std::ssize(files) - 1, "more file") : "",
                       answer.findings.empty()
                           ? "no new finding"
                           : with_commas(std::ssize(answer.findings)) + " of the " + counted(in_all, "finding"));
}

void run_why(Invocation& call) {
    const Arguments& arguments = call.arguments;
    for (const std::string option : {"remember", "new"}) {
        if (arguments.has(option) && !arguments.has("case")) {
            throw Error("--" + option + " needs a case file", "add --case FILE");
        }
    }
    link::CaseRequest request = case_request(arguments);
    if (request.case_file.empty() && request.user_files.empty()) { // A user's rule could read a file's SHA-256.
        request.options.takes_sha256 = false;
        request.options.indexes_words = arguments.has("key");
    }
    Asked asked = ask_case(call, request);
    analysis::Answer answer = call.answer(asked.investigation, asked.suspect());
    if (asked.question.is_whole_day) {
        answer.notes.insert(answer.notes.begin(), "--at gives no time of day, so it stands for noon. With the row's "
                                                  "own time, findings can be told apart.");
    }
    const std::string upload = arguments.has("new") ? keep_new_findings(asked, request, answer) : "";
    if (fails_on(arguments, answer.findings)) {
        call.set_status(ExitStatus::harm_found);
    }
    announce_question(call, asked, Destination::screen);
    if (!upload.empty() && call.format() != output::RowFormat::text) {
        call.note(upload);
    }
    switch (call.format()) {
    case output::RowFormat::text: {
        const analysis::FileNames names(asked.investigation.db());
        const auto detail = arguments.has("all") ? output::Detail::everything : output::Detail::one_screen;
        call.out.write(upload.empty() ? output::answer_text(answer, names, call.style, detail)
                                      : output::hanging("", upload, call.style) +
                                            output::findings_text(answer, names, call.style, detail));
        break;
    }
    case output::RowFormat::json:
        call.out.write(
            output::json_document(output::answer_json(answer).flag("remembered", asked.is_remembered).to_json()));
        break;
    case output::RowFormat::jsonl:
        for (const Finding& finding : answer.findings) {
            call.out.line(output::terminal_safe_json(output::finding_json(finding).to_json()));
        }
        break;
    case output::RowFormat::csv: print_finding_rows(call, answer.findings); break;
    }
}

Command why_command() {
    return {
        .name = "why",
        .order = 10,
        .summary = "What happened around the missing row",
        .operands = "[INPUT...]",
        .description =
            "Says what the logs cover, what happened near the row, what was ruled out, what could not be checked, and "
            "what to do next. With no row named, it surveys everything. Quiet logs never prove that no row was "
            "lost.\n\n"
            "lostrow show F1, with the same options, gives a finding in full with its lines. --format json gives the "
            "whole answer; jsonl and csv give the findings.",
        .examples = {{"Ask about one row", R"(lostrow why pkg.zip --table SALES.ORDERS --at "2025-03-11 08:07")"},
                     {"Follow its key too", "lostrow why pkg.zip --table ORDERS --key ID=143005 --op insert"},
                     {"See where many missing rows cluster", "lostrow why pkg.zip --rows missing.csv"},
                     {"Ask once, for a case that takes days",
                      "lostrow why pkg.zip --case 48211.db --rows missing.csv --remember"},
                     {"Survey in a script", "lostrow why logs/ --fail-on likely --format json"}},
        .options = {{.name = "all", .help = "Print every finding and every check, not one screen."},
                    {.name = "remember",
                     .help = "Keep the question in the case, with its rows. Commands that are given none then use it."},
                    {.name = "new", .help = "Print only the findings that the latest files added to the case brought."},
                    fail_on_option(),
                    format_option()},
        .groups = {suspect_options(), case_options()},
        .run = run_why};
}

const Registration why_registration{why_command};

} // namespace
} // namespace lostrow::cli
