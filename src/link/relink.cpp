#include "link/plan.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/text.hpp"
#include "model/built_in_files.hpp"
#include "model/quoting.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lostrow::link {
namespace {

/// A view cannot call a function of ours and still open in other clients, so the expression is written out each time.
std::string expand_time_macro(std::string_view sql) {
    static constexpr std::string_view macro = "TIME_TEXT(";
    std::string result;
    for (std::size_t at = sql.find(macro); at != std::string_view::npos; at = sql.find(macro)) {
        result += sql.substr(0, at);
        sql.remove_prefix(at + macro.size());
        std::size_t comma = 0;
        std::size_t end = 0;
        for (int depth = 0; end < sql.size() && (sql[end] != ')' || depth > 0); ++end) {
            depth += (sql[end] == '(' ? 1 : 0) - (sql[end] == ')' ? 1 : 0);
            comma = sql[end] == ',' && depth == 0 ? end : comma;
        }
        result += fmt::format("(replace(datetime(({0}) / 1000000, 'unixepoch'), ' ', 'T') || "
                              "iif(({1}) > 0, '.' || substr(1000000 + abs({0}) % 1000000, 2, {1}), ''))",
                              sql.substr(0, comma), trim(sql.substr(comma + 1, end - comma - 1)));
        sql.remove_prefix(std::min(end + 1, sql.size()));
    }
    return result.append(sql);
}

void drop_linked_objects(store::Database& db) {
    const std::string_view schema = built_in_file("src/store/schema.sql");
    for (const std::string type : {"view", "index", "table"}) {
        for (const std::string& name :
             db.texts("SELECT name FROM sqlite_schema WHERE type = ? AND name NOT LIKE 'sqlite%'", type)) {
            const bool is_stored = contains(schema, fmt::format("CREATE {} {} ", upper(type), name));
            const bool is_linked = db.integer("SELECT 1 FROM meta WHERE name = 'linked ' || ?", name).has_value();
            if (is_linked && !is_stored) {
                db.execute(fmt::format("DROP {} IF EXISTS {}", type, double_quoted(name)));
            }
        }
    }
    db.execute("DELETE FROM meta WHERE name GLOB 'linked *'");
}

} // namespace

void relink(const StepInput& input, const std::function<void(const DeclaredStep&)>& before_each) {
    store::Database& db = input.db;
    drop_linked_objects(db);
    // What is left is the stored tables, and any that the user added with another client. Those are not ours to drop.
    const std::string kept = json_array(db.texts("SELECT name FROM sqlite_schema"));
    const std::vector<std::string> products =
        db.texts("SELECT DISTINCT product FROM source WHERE status IN ('read', 'partial')");

    for (const DeclaredStep& step : planned_steps()) {
        if (!step.product.empty() && std::ranges::find(products, step.product) == products.end()) {
            continue;
        }
        if (before_each) {
            before_each(step);
        }
        try {
            step.run != nullptr ? step.run(input) : db.execute(expand_time_macro(step.sql));
        } catch (const StorageError& error) {
            Problem problem = error.problem();
            problem.message += fmt::format(" (while running the link step {})", step.name);
            throw StorageError(problem);
        }
    }
    db.run("INSERT INTO meta SELECT 'linked ' || name, type FROM sqlite_schema "
           "WHERE name NOT IN (SELECT value FROM json_each(?))",
           kept);
}

} // namespace lostrow::link
