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

// OR FAIL needs no journal for the statement, and any failure ends the transaction anyway.
BatchInsert::BatchInsert(Database& db, std::string_view table, int columns)
    : columns_(columns),
      statement_(db.prepare(fmt::format("INSERT OR FAIL INTO {} SELECT * FROM (VALUES {}) LIMIT ?", table,
                                        repeated_list(rows_to_a_batch, "(" + repeated_list(columns, "?") + ")")))) {}

void BatchInsert::flush() {
    if (const int rows = std::exchange(bound_, 0) / columns_; rows > 0) {
        statement_.bind(columns_ * rows_to_a_batch + 1, rows);
        statement_.step();
        statement_.reset();
    }
}

} // namespace lostrow::store
