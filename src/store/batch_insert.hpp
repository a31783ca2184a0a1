#pragma once

#include "store/sqlite.hpp"

namespace lostrow::store {

/// Adds rows to a table many to a statement, which spares SQLite the opening of the table and its indexes for each.
/// No query sees the latest rows until `flush`.
class BatchInsert {
public:
    BatchInsert(Database& db, std::string table, int columns);

    /// One value for each column.
    template <class... Values>
    void add(const Values&... values) {
        (hold(values), ...);
        if (held_ == values_.size()) {
            flush();
        }
    }
    void flush();

private:
    using Handle = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

    struct Value {
        ValueType type = ValueType::null;
        bool is_bound = false; ///< `whole_batch_` still has it from the batch before, as it does for many columns.
        std::int64_t number = 0;
        std::string text; ///< SQLite's own copy would cost an allocation each time.
    };

    Value& hold(ValueType type, std::int64_t number) {
        Value& value = values_[held_++];
        value.is_bound = value.is_bound && value.type == type && value.number == number && type != ValueType::text;
        value.type = type;
        value.number = number;
        return value;
    }
    void hold(std::nullopt_t /*none*/) { hold(ValueType::null, 0); }
    void hold(std::int64_t number) { hold(ValueType::integer, number); }
    void hold(std::string_view text) { hold(ValueType::text, 0).text = text; }
    template <class T>
    void hold(const std::optional<T>& value) {
        value ? hold(*value) : hold(std::nullopt);
    }

    sqlite3_stmt* prepared(Handle& statement, std::size_t rows);
    void bind(sqlite3_stmt* statement, std::size_t index, const Value& value) const;
    void run(sqlite3_stmt* statement) const;
    void check(int code) const;

    Database::Native& connection_;
    std::string table_;
    std::size_t columns_;
    std::vector<Value> values_;
    std::size_t held_ = 0;
    Handle whole_batch_{nullptr, sqlite3_finalize};
    Handle one_row_{nullptr, sqlite3_finalize};
};

} // namespace lostrow::store
