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

sqlite3_stmt* BatchInsert::prepared(Handle& statement, std::size_t rows) {
    if (!statement) {
        // OR FAIL needs no journal for the statement, and any failure ends the transaction anyway.
        const std::string sql = fmt::format("INSERT OR FAIL INTO {} VALUES {}", table_,
                                            repeated_list(rows, "(" + repeated_list(columns_, "?") + ")"));
        sqlite3_stmt* made = nullptr;
        check(sqlite3_prepare_v2(connection_.handle, sql.c_str(), -1, &made, nullptr));
        statement.reset(made);
    }
    return statement.get();
}

inline void BatchInsert::bind(sqlite3_stmt* statement, std::size_t index, const Value& value) const {
    const int parameter = static_cast<int>(index) + 1;
    if (value.type == ValueType::text) {
        check(sqlite3_bind_text64(statement, parameter, value.text.data(), value.text.size(), SQLITE_STATIC,
                                  SQLITE_UTF8));
    } else if (value.type == ValueType::integer) {
        check(sqlite3_bind_int64(statement, parameter, value.number));
    } else {
        check(sqlite3_bind_null(statement, parameter));
    }
}

void BatchInsert::run(sqlite3_stmt* statement) const {
    sqlite3_step(statement);
    check(sqlite3_reset(statement)); // Its code is that of the step, if that failed.
}

void BatchInsert::flush() {
    const std::size_t held = std::exchange(held_, 0);
    if (held == values_.size()) {
        sqlite3_stmt* const statement = prepared(whole_batch_, rows_to_a_batch);
        for (std::size_t i = 0; i < held; ++i) {
            if (!std::exchange(values_[i].is_bound, true)) {
                bind(statement, i, values_[i]);
            }
        }
        run(statement);
        return;
    }
    for (std::size_t first = 0; first < held; first += columns_) {
        sqlite3_stmt* const statement = prepared(one_row_, 1);
        for (std::size_t i = 0; i < columns_; ++i) {
            bind(statement, i, values_[first + i]);
        }
        run(statement);
    }
}

} // namespace lostrow::store
