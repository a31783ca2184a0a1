#include "lostrow/analysis/contents.hpp"

#include "analysis/findings_table.hpp"
#include "lostrow/model/text.hpp"
#include "model/product.hpp"

namespace lostrow::analysis {

store::Statement source_listing(store::Database& db) {
    return db.prepare(R"(
        SELECT file, format, status, lines, records, unparsed, first_time, last_time, utc_offset, sha256,
               reason, product, task, zone_basis, notes, side,
               (SELECT group_concat(severity, ' ') FROM (
                    SELECT DISTINCT severity FROM level_count WHERE source_id = s.source_id
                    ORDER BY instr('error warning info trace verbose', severity))) AS levels,
               (SELECT group_concat(component, ' ') FROM (
                    SELECT DISTINCT component FROM level_count
                    WHERE source_id = s.source_id AND severity IN ('trace', 'verbose')
                    ORDER BY component)) AS verbose_components
        FROM sources s ORDER BY file)");
}

std::vector<ViewColumns> view_listing(store::Database& db) {
    // What docs/case-file.md promises. A few are tables, which a query cannot tell from views.
    std::vector<std::string_view> published =
        split("sources records events spans runs loads changes settings holes levels facts stated_counts "
              "stated_events problems templates defined_tables defined_columns definition_notes",
              ' ');
    for (const Product& product : all_products()) {
        published.insert(published.end(), product.views.begin(), product.views.end());
    }
    std::vector<ViewColumns> views;
    views.reserve(published.size() + 1);
    for (const std::string_view name : published) {
        views.push_back({std::string(name), db.texts("SELECT name FROM pragma_table_info(?)", name)});
    }
    views.push_back({"findings", findings_table_columns()});
    return views;
}

std::set<std::int64_t> binary_sources(store::Database& db) {
    std::set<std::int64_t> ids;
    for (store::Statement row = db.prepare("SELECT id FROM source WHERE is_binary"); row.step();) {
        ids.insert(row.integer(0));
    }
    return ids;
}

bool has_several_clocks(store::Database& db) {
    return db.integer("SELECT count(DISTINCT coalesce(utc_offset, 'unknown')) FROM sources "
                      "WHERE first_time IS NOT NULL AND status IN ('read', 'partial')") > 1;
}

std::vector<catalog::DataFile> stored_user_files(store::Database& db) {
    std::vector<catalog::DataFile> files;
    for (store::Statement row = db.prepare("SELECT name, text FROM user_file ORDER BY name"); row.step();) {
        files.push_back({row.string(0), row.string(1)});
    }
    return files;
}

std::vector<std::string> known_tasks(store::Database& db) {
    return db.texts("SELECT DISTINCT task FROM lane WHERE task IS NOT NULL ORDER BY task");
}

std::vector<std::string> known_tables(store::Database& db) {
    return db.texts(R"(
        SELECT name FROM (
            SELECT table_name AS name FROM event_table UNION SELECT table_name FROM changes
            UNION SELECT table_name FROM raw_setting UNION SELECT table_name FROM stated_counts
            UNION SELECT target_name FROM table_alias)
        WHERE name IS NOT NULL AND instr(name, '*') = 0 ORDER BY name)");
}

} // namespace lostrow::analysis
