#include "lostrow/analysis/counts.hpp"

#include "lostrow/model/text.hpp"
#include "model/quoting.hpp"

#include <fmt/core.h>

namespace lostrow::analysis {

std::vector<CountTable> counts(store::Database& db, std::string_view table, std::string_view task) {
    constexpr std::string_view prefix = "counts_";
    std::vector<CountTable> tables;
    for (const std::string& view :
         db.texts("SELECT name FROM sqlite_schema WHERE type = 'view' AND name GLOB 'counts_*' ORDER BY name")) {
        const std::string everything = "SELECT * FROM " + double_quoted(view);
        const store::Statement shape = db.prepare(everything);
        const bool has_table = shape.column_index("table_name") >= 0;
        const bool has_task = shape.column_index("task") >= 0;
        store::Statement rows = db.query(fmt::format("{} WHERE (?1 IS NULL OR {}) AND (?2 IS NULL OR {})", everything,
                                                     has_table ? "same_table(table_name, ?1)" : "0",
                                                     has_task ? "task IS NULL OR task = ?2 COLLATE NOCASE" : "1"),
                                         store::or_null(table), store::or_null(task));
        if (rows.step()) {
            tables.push_back({view.substr(prefix.size()), std::move(rows)});
        }
    }
    return tables;
}

} // namespace lostrow::analysis
