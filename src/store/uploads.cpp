#include "store/uploads.hpp"

#include "store/source_list.hpp"

namespace lostrow::store {

std::int64_t last_read_source(Database& db) {
    return db.integer("SELECT max(id) FROM source WHERE status IN ('read', 'partial')").value_or(0);
}

void note_upload(Database& db, std::int64_t last_before) {
    if (last_before > 0 && last_read_source(db) > last_before) {
        db.run("INSERT OR REPLACE INTO meta VALUES ('before_latest_upload', ?)", std::to_string(last_before));
    }
}

void note_start_of_reading(Database& db) {
    db.execute("INSERT OR REPLACE INTO meta SELECT 'first_of_latest_reading', coalesce(max(id), 0) + 1 FROM source");
}

void take_back_latest_upload(Database& db) {
    std::vector<std::int64_t> ids;
    for (store::Statement source =
             db.query("SELECT id FROM source WHERE status IN ('read', 'partial') "
                      "AND id > (SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'before_latest_upload')");
         source.step();) {
        ids.push_back(source.integer("id"));
    }
    SourceList sources(db);
    for (const std::int64_t id : ids) {
        sources.remove(id);
    }
}

} // namespace lostrow::store
