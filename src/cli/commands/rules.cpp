#include "analysis/rule_gaps.hpp"
#include "catalog/errors.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/analysis/contents.hpp"
#include "lostrow/analysis/rule_tests.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/output/progress.hpp"
#include "lostrow/output/rule_text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lostrow::cli {
namespace {

/// The rule ids that were typed. They come before any inputs.
std::vector<std::string> take_rule_ids(Arguments& arguments) {
    std::vector<std::string> ids;
    while (!arguments.operands().empty() && !names_files(arguments.operands().front())) {
        ids.push_back(arguments.take_operand("an ID"));
    }
    return ids;
}

/// Those of `--rules`, and those that the case holds.
std::vector<catalog::DataFile> user_rule_files(Invocation& call) {
    link::CaseRequest request = case_settings(call.arguments);
    if (request.case_file.empty()) {
        return std::move(request.user_files);
    }
    analysis::Investigation investigation = call.open_case(std::move(request));
    return analysis::stored_user_files(investigation.db());
}

void keep_named_rules(std::vector<rules::Rule>& library, const std::vector<std::string>& ids) {
    std::vector<std::string> known(library.size());
    std::ranges::transform(library, known.begin(), &rules::Rule::id);
    known.erase(std::unique(known.begin(), known.end()), known.end());
    for (const std::string& id : ids) {
        if (std::ranges::find(known, id) == known.end()) {
            throw Error(fmt::format("there is no rule '{}'", id), suggestion(id, known, "see: lostrow rules list"));
        }
    }
    std::erase_if(library,
                  [&](const rules::Rule& rule) { return !ids.empty() && std::ranges::count(ids, rule.id) == 0; });
}

void print_rule_rows(Invocation& call, const std::vector<rules::Rule>& library, std::size_t column_count) {
    std::vector<std::string> columns = output::rule_columns();
    columns.resize(column_count);
    const auto rows = call.rows(columns);
    for (const rules::Rule& rule : library) {
        output::Row cells = output::rule_row(rule);
        cells.resize(column_count);
        rows->row(std::move(cells));
    }
    rows->finish();
}

void explain_rules(Invocation& call, const std::vector<rules::Rule>& library) {
    if (call.format() != output::RowFormat::text) {
        print_rule_rows(call, library, output::rule_columns().size());
        return;
    }
    for (const rules::Rule& rule : library) {
        call.out.write(&rule == &library.front() ? "" : "\n");
        call.out.write(output::rule_text(rule, call.style));
    }
}

std::vector<analysis::RuleTestResult> rule_test_results(const std::vector<rules::Rule>& library,
                                                        const std::vector<catalog::DataFile>& user_files,
                                                        bool thorough) {
    output::ProgressBar bar("Testing rules", output::ProgressBar::Unit::items);
    std::vector<analysis::RuleTestResult> results;
    for (const rules::Rule& rule : library) {
        bar.update(&rule - library.data(), std::ssize(library));
        std::ranges::move(analysis::test_rule(rule, user_files), std::back_inserter(results));
        if (thorough) {
            std::ranges::move(analysis::find_gaps(rule, user_files), std::back_inserter(results));
        }
    }
    return results;
}

void print_test_rows(Invocation& call, const std::vector<analysis::RuleTestResult>& results) {
    const auto rows = call.rows({"rule", "file", "test", "outcome", "failure"});
    for (const analysis::RuleTestResult& result : results) {
        rows->row({store::or_null(result.rule), store::or_null(result.file), result.name,
                   result.failure.empty() ? "passed" : "failed", store::or_null(result.failure)});
    }
    rows->finish();
}

void test_rules(Invocation& call, const catalog::Catalog& catalog, const std::vector<rules::Rule>& library,
                const std::vector<catalog::DataFile>& user_files) {
    std::vector<analysis::RuleTestResult> results =
        rule_test_results(library, user_files, call.arguments.has("thorough"));
    const std::int64_t tests = std::ssize(results);
    for (std::string& failure : catalog.check_samples()) {
        results.push_back({.name = "a pattern's sample", .failure = std::move(failure)});
    }
    const auto errors = catalog::ErrorCatalog::with(user_files);
    for (std::string& failure : errors->check_samples()) {
        results.push_back({.name = "an error's sample", .failure = std::move(failure)});
    }
    const std::int64_t failures =
        std::ranges::count_if(results, [](const auto& result) { return !result.failure.empty(); });
    call.set_status(failures > 0 ? ExitStatus::failed : ExitStatus::answered);
    for (const analysis::RuleTestResult& result : results) {
        if (!result.failure.empty() && call.format() == output::RowFormat::text) {
            const std::string where = result.file.empty() ? "" : fmt::format("{}: {}\n", result.file, result.name);
            call.out.write(
                output::hanging(call.style.paint("FAIL  ", output::Ink::red), where + result.failure, call.style));
        }
    }
    if (call.format() != output::RowFormat::text) {
        print_test_rows(call, results);
    } else if (failures == 0) {
        call.out.line(fmt::format("Passed: {} of {}, and the samples of {} and {}.", counted(tests, "test"),
                                  counted(std::ssize(library), "rule"),
                                  counted(std::ssize(catalog.messages()), "pattern"),
                                  counted(std::ssize(errors->entries()), "error")));
    }
    if (failures > 0) {
        throw Error(counted(failures, "test") + " failed", "to run one rule's tests: lostrow rules test ID");
    }
}

void run_rules(Invocation& call) {
    const std::string action = call.arguments.operands().empty()
                                   ? "list"
                                   : call.arguments.take_choice("the action", {"list", "explain", "test"});
    const std::vector<std::string> ids = take_rule_ids(call.arguments);
    if (action == "explain" && ids.empty()) {
        throw Error("rules explain needs a rule's id", "see: lostrow rules list");
    }
    if (!call.arguments.has("case") && !call.arguments.operands().empty() && action == "test") {
        throw Error(fmt::format("rules test reads no inputs, and {} is one", call.arguments.operands().front()),
                    "to test your own rules: lostrow rules test --rules " + call.arguments.operands().front());
    }
    const std::vector<catalog::DataFile> user_files = user_rule_files(call);
    const catalog::Catalog catalog(user_files);
    std::vector<rules::Rule> library = rules::load_rules(catalog, user_files);
    keep_named_rules(library, ids);
    if (action == "list") {
        print_rule_rows(call, library, output::rule_summary_columns);
    } else if (action == "explain") {
        explain_rules(call, library);
    } else {
        test_rules(call, catalog, library, user_files);
    }
}

Command rules_command() {
    return {.name = "rules",
            .order = 140,
            .summary = "List, explain or test the rules",
            .operands = "list|explain ID|test [ID...]",
            .description =
                "test runs each rule's own cases, and checks that each message pattern matches its samples "
                "and no other's. Your own rules are included with --rules, or with a --case that holds them.",
            .examples = {{"What is checked", "lostrow rules list"},
                         {"What one rule means", "lostrow rules explain detach-attach"},
                         {"Test your own", "lostrow rules test --rules my-rules/"}},
            .actions = {"list", "explain", "test"},
            .options = {{.name = "thorough",
                         .help = "With test: also fail for a variant that no test fires, and for a sentence that has a "
                                 "blank once the tests' files are damaged. Slow."},
                        format_option()},
            .groups = {case_options()},
            .run = run_rules};
}

const Registration rules_registration{rules_command};

} // namespace
} // namespace lostrow::cli
