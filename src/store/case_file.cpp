#include "lostrow/store/case_file.hpp"

#include "lostrow/model/error.hpp"
#include "model/built_in_files.hpp"
#include "model/paths.hpp"
#include "store/connection.hpp"
#include "store/sqlite.hpp"

#include <cerrno>

namespace lostrow::store {
namespace {

constexpr std::int64_t application_id = 0x4C524F57; // "LROW"

[[noreturn]] void refuse_case(const std::string& path, const std::string& message, const std::string& help) {
    throw StorageError({.message = message, .help = help, .file = path});
}

/// False if the file was already there.
bool create_private_file(const std::string& path) {
    const bool is_made = platform::open_to_write(path, platform::Writing::new_private_file) != nullptr;
    if (!is_made && errno != EEXIST) {
        refuse_case(path, "cannot create the case file: " + std::generic_category().message(errno),
                    "check that the folder exists and that you may write to it");
    }
    return is_made;
}

/// 0 for a file with nothing in it yet.
std::int64_t stored_format(Database& db) {
    const std::string& path = db.native().path;
    Statement header = db.query("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
                                "FROM pragma_application_id, pragma_user_version");
    header.step();
    const std::int64_t format = header.integer(1);
    if (header.integer(0) == 0 && format == 0 && header.integer(2) == 0) {
        return 0;
    }
    if (header.integer(0) != application_id || format < 1) {
        refuse_case(path, "this is another program's database, not a lostrow case", "give --case a new file name");
    }
    if (format > case_format) {
        refuse_case(path,
                    "this case has format " + std::to_string(format) + ", and this lostrow reads up to " +
                        std::to_string(case_format),
                    "open it with a newer lostrow");
    }
    return format;
}

void bring_to_current_format(Database& db, std::int64_t format) {
    if (format == case_format) {
        return;
    }
    db.execute(built_in_file("src/store/event_tables.sql"));
    db.execute(built_in_file(format == 0 ? "src/store/schema.sql" : "src/store/from_format_1.sql"));
    db.execute("PRAGMA application_id = " + std::to_string(application_id) +
               "; PRAGMA user_version = " + std::to_string(case_format));
}

} // namespace

Database open_case_file(const std::string& path, Creation creation) {
    const bool exists = path.empty() || is_there(path);
    if (!exists && creation == Creation::must_exist) {
        refuse_case(path, "there is no such case file", "make it with: lostrow ingest --case FILE INPUT...");
    }
    const bool created = !exists && create_private_file(path);
    // SQLite takes a file of one byte for an empty database, and would write over it.
    if (!path.empty() && (!is_file(path) || platform::look_up(path).size == 1)) {
        refuse_case(path, "this is not a lostrow case",
                    "--case takes one file; name folders and logs as plain arguments");
    }
    Database db(path);
    db.native().remove_if_empty = created;
    db.execute("PRAGMA page_size = 16384; PRAGMA cache_size = -1000");
    // A secret that is masked later must not stay in a free page. A temporary file goes whole.
    db.execute(path.empty() ? "PRAGMA secure_delete = OFF" : "PRAGMA secure_delete = ON");
    if (stored_format(db) == 0 && !path.empty() && creation == Creation::must_exist) {
        refuse_case(path, "this case file is empty", "fill it with: lostrow ingest --case FILE INPUT...");
    }
    return db;
}

Database temporary_copy(Database& original) {
    Database copy = open_case_file("", Creation::if_missing);
    sqlite3_backup* backup = sqlite3_backup_init(copy.native().handle, "main", original.native().handle, "main");
    const int code = backup == nullptr ? SQLITE_ERROR : sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    if (code != SQLITE_DONE) {
        original.native().fail(code);
    }
    return copy;
}

void expect_revisits(Database& db) {
    db.execute("PRAGMA cache_size = -20000");
}

void set_reading_threads(Database& db, int threads) {
    db.native().threads = threads;
}

Transaction::Transaction(Database& db) : db_(db) {
    expect_revisits(db);
    db.execute("BEGIN IMMEDIATE");
    try {
        const std::int64_t format = stored_format(db);
        if (format > 0 && db.texts("PRAGMA quick_check(1)") != std::vector<std::string>{"ok"}) {
            refuse_case(db.native().path, "the case file is damaged", "ingest the inputs into a new case");
        }
        bring_to_current_format(db, format);
    } catch (...) {
        sqlite3_exec(db.native().handle, "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Transaction::start_flush() {
    sqlite3_file* file = nullptr;
    sqlite3_int64 size = 0;
    sqlite3_file_control(db_.native().handle, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    const bool is_on_disk = !is_temporary(db_) && file != nullptr && file->pMethods != nullptr;
    if (flushed_.valid() || !is_on_disk || file->pMethods->xFileSize(file, &size) != SQLITE_OK ||
        size <= (sqlite3_int64{32} << 20)) {
        return;
    }
    stop_ = {};
    flushed_ = std::async(std::launch::async, [file, stop = stop_.get_future()] {
        int code = file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
        while (code == SQLITE_OK && stop.wait_for(std::chrono::milliseconds(400)) == std::future_status::timeout) {
            code = file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
        }
        return code;
    });
}

int Transaction::stop_flushing() {
    if (!flushed_.valid()) {
        return SQLITE_OK;
    }
    stop_.set_value();
    return flushed_.get();
}

Transaction::~Transaction() {
    stop_flushing();
    if (open_) {
        // After a failed write only a read makes SQLite play the journal back. Should that fail too, the next open
        // does.
        sqlite3_exec(db_.native().handle, "ROLLBACK", nullptr, nullptr, nullptr);
        sqlite3_exec(db_.native().handle, "PRAGMA user_version", nullptr, nullptr, nullptr);
    }
}

void Transaction::commit() {
    // The system reports a failed write to one sync only, so this one's result is the transaction's.
    if (const int code = stop_flushing(); code != SQLITE_OK) {
        db_.native().fail(code);
    }
    db_.execute("COMMIT");
    open_ = false;
}

} // namespace lostrow::store
