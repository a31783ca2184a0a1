#include "store/batch_insert.hpp"

#include "lostrow/model/text.hpp"

#include <fmt/core.h>

#include <utility>

namespace lostrow::store {
namespace {

constexpr std::size_t rows_to_a_batch = 32;

std::string repeated_list(std::size_t count, const std::string& item) {
    return join(std::vector<std::string>(count, item), ",");
}

} // namespace

BatchInsert::BatchInsert(Database& db, std::string table, int columns)
    : connection_(db.native()), table_(std::move(table)), columns_(static_cast<std::size_t>(columns)),
      values_(columns_ * rows_to_a_batch) {}

void BatchInsert::check(int code) const {
    if (code != SQLITE_OK) {
        connection_.fail(code);
    }
}

void BatchInsert::insert(Handle& statement, std::size_t first, std::size_t count) {
    if (!statement) {
        // OR FAIL needs no journal for the statement, and any failure ends the transaction anyway.
        const std::string sql = fmt::format("INSERT OR FAIL INTO {} VALUES {}", table_,
                                            repeated_list(count / columns_, "(" + repeated_list(columns_, "?") + ")"));
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(connection_.handle, sql.c_str(), -1, &prepared, nullptr));
        statement.reset(prepared);
    }
    sqlite3_stmt* const handle = statement.get();
    for (int index = 1; std::cmp_less_equal(index, count); ++index) {
        const Value& value = values_[first++];
        if (value.type == ValueType::text) {
            check(sqlite3_bind_text64(handle, index, value.text.data(), value.text.size(), SQLITE_STATIC, SQLITE_UTF8));
        } else {
            check(value.type == ValueType::null ? sqlite3_bind_null(handle, index)
                                                : sqlite3_bind_int64(handle, index, value.number));
        }
    }
    sqlite3_step(handle);
    check(sqlite3_reset(handle)); // Its code is that of the step, if that failed.
}

void BatchInsert::flush() {
    const std::size_t held = std::exchange(held_, 0);
    if (held == values_.size()) {
        insert(whole_batch_, 0, held);
        return;
    }
    for (std::size_t first = 0; first < held; first += columns_) {
        insert(one_row_, first, columns_);
    }
}

} // namespace lostrow::store
