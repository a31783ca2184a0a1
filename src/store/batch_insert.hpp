#pragma once

#include "store/sqlite.hpp"

namespace lostrow::store {

/// Adds rows to a table many to a statement, which spares SQLite the opening of the table and its indexes for each.
/// No query sees the latest rows until `flush`.
class BatchInsert {
public:
    BatchInsert(Database& db, std::string_view table, int columns);

    /// One value for each column.
    template <class... Values>
    void add(const Values&... values) {
        (bind(values), ...);
        if (bound_ == columns_ * rows_to_a_batch) {
            flush();
        }
    }
    void flush();

private:
    static constexpr int rows_to_a_batch = 32;

    void bind(std::nullopt_t /*none*/) { check(sqlite3_bind_null(statement_.get(), ++bound_)); }
    void bind(std::int64_t value) { check(sqlite3_bind_int64(statement_.get(), ++bound_, value)); }
    void bind(std::string_view text);
    template <class T>
    void bind(const std::optional<T>& value) {
        value ? bind(*value) : bind(std::nullopt);
    }
    void check(int code) const {
        if (code != SQLITE_OK) {
            connection_.fail(code);
        }
    }

    Database::Native& connection_;
    int columns_;
    int bound_ = 0;
    std::vector<std::string> texts_; ///< By parameter. SQLite's own copies would cost an allocation each.
    std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_{nullptr, sqlite3_finalize};
};

} // namespace lostrow::store
