#include "store/connection.hpp"

#include "store/sqlite.hpp"

#include <thread>

namespace lostrow::store {

bool is_temporary(Database& db) {
    return db.native().path.empty();
}

std::string path_for_second_reader(Database& db) {
    const Database::Native& connection = db.native();
    const bool has_one_thread =
        connection.threads == 1 || (connection.threads == 0 && std::thread::hardware_concurrency() < 2);
    int has_moved = 0;
    sqlite3_file_control(connection.handle, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    const bool has_own_rows =
        sqlite3_get_autocommit(connection.handle) == 0 || db.integer("SELECT 1 FROM sqlite_temp_schema");
    return has_one_thread || has_moved != 0 || has_own_rows ? "" : sqlite3_db_filename(connection.handle, "main");
}

void shrink_cache(Database& db) {
    db.execute("PRAGMA cache_size = -4000");
}

} // namespace lostrow::store
