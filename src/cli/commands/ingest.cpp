#include "analysis/casework/question.hpp"
#include "analysis/preload.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/analysis/contents.hpp"
#include "lostrow/model/text.hpp"
#include "model/paths.hpp"
#include "output/changes_text.hpp"

#include <fmt/core.h>

namespace lostrow::cli {
namespace {

std::string holdings_of(store::Database& db) {
    std::int64_t files = 0;
    std::int64_t records = 0;
    for (store::Statement source = analysis::source_listing(db); source.step();) {
        const std::string_view status = source.text(source.column_index("status"));
        if (status == "read" || status == "partial") {
            ++files;
            records += source.integer(source.column_index("records"));
        }
    }
    return fmt::format("{} from {}", counted(records, "record"), counted(files, "file"));
}

/// The question that the case remembers, or else a survey.
analysis::Question standing_question(store::Database& db) {
    analysis::Question question = analysis::remembered_question(db).value_or(analysis::Question());
    analysis::apply_zone_of_rows(db, question);
    return question;
}

/// Nothing for a new case, or if nothing is being added.
std::optional<analysis::Answer> answer_before(const link::CaseRequest& request) {
    if (!is_there(request.case_file) ||
        (request.inputs.empty() && request.facts.empty() && request.user_files.empty())) {
        return std::nullopt;
    }
    try {
        [[maybe_unused]] const std::future<void> preloading = analysis::preload_built_in_data(request.options.threads);
        analysis::Investigation investigation({.case_file = request.case_file, .options = request.options});
        return analysis::why(investigation, standing_question(investigation.db()).suspect);
    } catch (const Error&) {
        return std::nullopt; // An empty file can still become a case. Any other fault is met again, and reported then.
    }
}

void print_changes(Invocation& call, analysis::Investigation& investigation, const analysis::Answer& before) {
    try {
        const analysis::Question question = standing_question(investigation.db());
        const analysis::Answer after = analysis::why(investigation, question.suspect);
        const std::string asked = analysis::is_survey(question.suspect)
                                      ? "the survey"
                                      : "the answer to the remembered question (" + question_words(question) + ")";
        call.out.write(output::changes_text(asked, analysis::changes_between(before, after), after, call.style));
    } catch (const Error& error) { // The files are in the case by now.
        call.set_status(ExitStatus::incomplete);
        call.warn(error.problem());
    }
}

void run_ingest(Invocation& call) {
    constexpr std::size_t most_listed = 10;
    if (!call.arguments.has("case")) {
        throw Error("ingest needs a case file to write", "usage: lostrow ingest --case FILE INPUT...");
    }
    link::CaseRequest request = case_request(call.arguments);
    request.update_in_place = true;
    const std::optional<analysis::Answer> before =
        call.format() == output::RowFormat::text ? answer_before(request) : std::nullopt;
    analysis::Investigation investigation = call.open_case(std::move(request));
    if (call.format() != output::RowFormat::text) {
        call.print_rows(analysis::source_listing(investigation.db()));
        return;
    }
    const std::vector<Problem>& skipped = investigation.ingested().skipped;
    for (std::size_t i = 0; i < std::min(skipped.size(), most_listed); ++i) {
        call.out.write(output::hanging("Skipped  ", skipped[i].file + ": " + skipped[i].message, call.style));
    }
    if (skipped.size() > most_listed) {
        call.out.line(fmt::format("Skipped  {} more; lostrow sources lists them all", skipped.size() - most_listed));
    }
    call.out.line(output::terminal_safe(
        fmt::format("{} holds {}.", call.arguments.value("case"), holdings_of(investigation.db()))));
    if (before) {
        print_changes(call, investigation, *before);
    }
}

Command ingest_command() {
    return {.name = "ingest",
            .order = 20,
            .summary = "Create a case file, or add to one",
            .operands = "--case FILE [INPUT...]",
            .description = "The case file keeps all the text, so later commands need none of the inputs. A log that is "
                           "added again, or a longer copy of it, counts once. If the work is interrupted, the case "
                           "stays as it was.\n\n"
                           "When it adds to a case, it says what that changed in the answer to the remembered "
                           "question, or else in the survey.\n\n"
                           "With no input, it brings a case that another version wrote up to date, which makes "
                           "questions on it quicker.",
            .examples = {{"Start a case", "lostrow ingest --case 48211.db pkg.zip"},
                         {"Add what came later", "lostrow ingest --case 48211.db older/ --target-ddl orders.sql"},
                         {"Record what the customer said",
                          "lostrow ingest --case 48211.db --zone America/Chicago --stated-by customer"}},
            .options = {format_option()},
            .groups = {case_options()},
            .run = run_ingest};
}

const Registration ingest_registration{ingest_command};

} // namespace
} // namespace lostrow::cli
