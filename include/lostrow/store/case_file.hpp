#pragma once

#include "lostrow/store/database.hpp"

#include <future>

namespace lostrow::store {

/// `PRAGMA user_version` of the case files that this program writes.
inline constexpr int case_format = 2;

enum class Creation : std::uint8_t { must_exist, if_missing };

/// Opens a case. A newer case, a damaged one and another program's database are refused, untouched, with
/// StorageError. An empty path gives a temporary case.
Database open_case_file(const std::string& path, Creation creation);

/// For a case that must be brought up to date and cannot be written.
Database temporary_copy(Database& original);

/// A case opens with a small cache, which is quickest for reading each page once. This gives it a larger one.
void expect_revisits(Database& db);

/// How many threads read stored text; 0 uses the machine's cores.
void set_reading_threads(Database& db, int threads);

/// All or nothing: unless it is committed, the case stays as it was. A new case gets its tables inside its first one,
/// and a case of an earlier format is converted there.
class Transaction {
public:
    /// Waits a while for another writer, and then throws StorageError.
    explicit Transaction(Database& db);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    /// Lets the disk take what is written so far, and later, while work goes on, so that `commit` waits less.
    void start_flush();
    void commit();

private:
    /// SQLite's code for the first flush that failed, if one did.
    int stop_flushing();

    Database& db_;
    bool open_ = true;
    std::promise<void> stop_;
    std::future<int> flushed_;
};

} // namespace lostrow::store
