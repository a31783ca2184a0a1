#pragma once

#include "lostrow/store/database.hpp"

namespace lostrow::store {

/// Adds rows to a table many to a statement, which spares SQLite the opening of the table and its indexes for each.
/// No query sees the latest rows until `flush`.
class BatchInsert {
public:
    BatchInsert(Database& db, std::string_view table, int columns);

    /// One value for each column.
    template <class... Values>
    void add(const Values&... values) {
        (statement_.bind(++bound_, values), ...);
        if (bound_ == columns_ * rows_to_a_batch) {
            flush();
        }
    }
    void flush();

private:
    static constexpr int rows_to_a_batch = 32;

    int columns_;
    int bound_ = 0;
    Statement statement_;
};

} // namespace lostrow::store
