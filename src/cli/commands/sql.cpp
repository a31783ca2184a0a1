#include "analysis/findings_table.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/analysis/contents.hpp"
#include "lostrow/model/text.hpp"
#include "model/paths.hpp"

#include <algorithm>

namespace lostrow::cli {
namespace {

void list_views(Invocation& call) {
    analysis::Investigation investigation = call.open_case(case_settings(call.arguments));
    const bool for_reading = call.format() == output::RowFormat::text;
    call.style.width = call.style.prose_width();
    const auto rows = call.rows({"view", "columns"});
    for (const analysis::ViewColumns& view : analysis::view_listing(investigation.db())) {
        rows->row({view.view,
                   for_reading ? output::Cell(join(view.columns, " ")) : output::Cell::json(json_array(view.columns))});
    }
    rows->finish();
    if (for_reading) {
        call.note("Any other table or view is internal, and may change.");
    }
}

store::Statement prepared_query(analysis::Investigation& investigation, const std::string& query) {
    try {
        return investigation.db().prepare_untrusted(query, investigation.limits().sql_steps);
    } catch (const Error& error) {
        // The survey is slow beside most queries, so it is run only for one that reads it.
        if (equals_ignoring_case(error.problem().message, "no such table: findings")) {
            analysis::make_findings_table(investigation);
            return prepared_query(investigation, query);
        }
        const bool lacks_view = error.problem().message.starts_with("no such table: ");
        if (!lacks_view && !error.problem().message.starts_with("no such column: ")) {
            throw;
        }
        std::vector<std::string> names;
        for (const analysis::ViewColumns& view : analysis::view_listing(investigation.db())) {
            if (lacks_view) {
                names.push_back(view.view);
            } else if (contains(lower(query), view.view)) {
                names.insert(names.end(), view.columns.begin(), view.columns.end());
            }
        }
        Problem problem = error.problem();
        const std::string typed = problem.message.substr(problem.message.find_last_of(" .") + 1);
        std::erase(names, lower(typed)); // It is some other view's column.
        problem.help = suggestion(typed, names, problem.help);
        throw Error(std::move(problem));
    }
}

void run_sql(Invocation& call) {
    const std::vector<std::string>& operands = call.arguments.operands();
    if (operands.empty() ||
        (std::ranges::all_of(operands, [](const std::string& one) { return one == "-" || names_files(one); }))) {
        list_views(call);
        return;
    }
    if (is_there(operands.front()) && contains(operands.back(), " ")) {
        throw Error("the query comes before the inputs", "usage: lostrow sql QUERY [INPUT...]");
    }
    const std::string query = call.arguments.take_operand("a QUERY");
    analysis::Investigation investigation = call.open_case();
    call.print_rows(prepared_query(investigation, query));
}

Command sql_command() {
    return {.name = "sql",
            .order = 70,
            .summary = "Run a read-only SQL query",
            .operands = "[QUERY] [INPUT...]",
            .description = "QUERY is one SQLite statement, which may only read. With none, the views and their columns "
                           "are listed. The view records holds every line; events holds those that mean something.",
            .examples = {{"List the views", "lostrow sql"},
                         {"Count events by kind",
                          R"(lostrow sql "SELECT kind, count(*) FROM events GROUP BY kind" pkg.zip)"},
                         {"Export the loads", R"(lostrow sql "SELECT * FROM loads" --case 48211.db --format csv)"}},
            .options = {format_option()},
            .groups = {case_options()},
            .run = run_sql};
}

const Registration sql_registration{sql_command};

} // namespace
} // namespace lostrow::cli
