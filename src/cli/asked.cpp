#include "cli/asked.hpp"

#include "analysis/preload.hpp"
#include "cli/compare_options.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/store/case_file.hpp"

#include <algorithm>

namespace lostrow::cli {
namespace {

void remember_question(Invocation& call, Asked& asked) {
    const bool forgets = analysis::is_survey(asked.suspect());

    const store::Fact question = analysis::question_fact(asked.question);
    store::Fact fact = stated_fact(call.arguments, question.kind, question.subject, question.value);
    fact.attrs = question.attrs;
    store::Transaction transaction(asked.investigation.db());
    store::add_fact(asked.investigation.db(), fact);
    transaction.commit();
    call.note(forgets ? "The case now remembers no question." : "The case now remembers: " + fact.value + ".");
}

} // namespace

bool types_a_question(const Arguments& arguments) {
    return std::ranges::any_of(suspect_options().options, [&](const Option& option) {
        return option.name != "window" && arguments.has(option.name);
    });
}

Asked ask_case(Invocation& call, link::CaseRequest request) {
    const Arguments& arguments = call.arguments;
    if (arguments.has("remember") && !types_a_question(arguments) && !arguments.has("window")) {
        throw Error("--remember needs a question to keep",
                    "name the row with --table, --at, --key or --rows; --survey --remember forgets a question");
    }
    analysis::Question typed{suspect_of(arguments), is_whole_day(arguments, "at"),
                             arguments.value(arguments.has("rows") ? "rows" : "source-rows")};
    request.update_in_place |= arguments.has("remember") || (arguments.has("source-rows") && arguments.has("case"));
    std::future<void> preloading = analysis::preload_built_in_data(request.options.threads);
    Asked asked{call.open_case(std::move(request)), std::move(typed), false, std::move(preloading)};
    store::Database& db = asked.investigation.db();
    if (auto kept = types_a_question(arguments) ? std::nullopt : analysis::remembered_question(db)) {
        kept->suspect.window = arguments.has("window") ? asked.suspect().window : kept->suspect.window;
        asked.question = std::move(*kept);
        asked.is_remembered = true;
    }
    asked.question.suspect = with_compared_rows(arguments, asked.investigation, std::move(asked.question.suspect));
    // The rows are kept as they were written, so that a zone that is stated later still applies to them.
    if (arguments.has("remember")) {
        remember_question(call, asked);
    }
    analysis::apply_zone_of_rows(db, asked.question);
    return asked;
}

void announce_question(Invocation& call, const Asked& asked, Destination destination) {
    if (!asked.is_remembered) {
        return;
    }
    const std::string line = "Remembered question: " + question_words(asked.question) + ". --survey ignores it.";
    if (destination == Destination::screen && call.format() == output::RowFormat::text) {
        call.out.write(output::hanging("", line, call.style));
    } else {
        call.note(line);
    }
}

} // namespace lostrow::cli
