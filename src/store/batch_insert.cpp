#include "store/batch_insert.hpp"

#include "lostrow/model/text.hpp"

#include <fmt/core.h>

#include <utility>

namespace lostrow::store {
namespace {

std::string repeated_list(int count, const std::string& item) {
    return join(std::vector<std::string>(static_cast<std::size_t>(count), item), ",");
}

} // namespace

BatchInsert::BatchInsert(Database& db, std::string_view table, int columns)
    : connection_(db.native()), columns_(columns), texts_(static_cast<std::size_t>(columns) * rows_to_a_batch) {
    // OR FAIL needs no journal for the statement, and any failure ends the transaction anyway.
    const std::string sql = fmt::format("INSERT OR FAIL INTO {} SELECT * FROM (VALUES {}) LIMIT ?", table,
                                        repeated_list(rows_to_a_batch, "(" + repeated_list(columns, "?") + ")"));
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(connection_.handle, sql.c_str(), -1, &prepared, nullptr));
    statement_.reset(prepared);
}

void BatchInsert::bind(std::string_view text) {
    const std::string& held = texts_[static_cast<std::size_t>(bound_)].assign(text);
    check(sqlite3_bind_text64(statement_.get(), ++bound_, held.data(), held.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void BatchInsert::flush() {
    if (const int rows = std::exchange(bound_, 0) / columns_; rows > 0) {
        check(sqlite3_bind_int(statement_.get(), columns_ * rows_to_a_batch + 1, rows));
        sqlite3_step(statement_.get());
        check(sqlite3_reset(statement_.get())); // Its code is that of the step, if that failed.
    }
}

} // namespace lostrow::store
