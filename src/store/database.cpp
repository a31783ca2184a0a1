#include "lostrow/model/error.hpp"
#include "lostrow/model/text.hpp"
#include "model/paths.hpp"
#include "store/error_functions.hpp"
#include "store/sqlite.hpp"
#include "store/too_many_steps.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace lostrow::store {
namespace {

constexpr int steps_between_checks = 10'000;

std::string remedy_for(int code) {
    switch (code & 0xff) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED: return "another lostrow or SQLite client is using it; try again when that has finished";
    case SQLITE_FULL:
    case SQLITE_IOERR: return "free some disk space, or check the disk, and try again; the case is as it was";
    case SQLITE_CORRUPT: return "the file is damaged; ingest the inputs into a new case";
    case SQLITE_NOTADB: return "--case takes a file that lostrow made; name logs and packages as plain arguments";
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
    case SQLITE_READONLY: return "check the path, and that you may write to the file and its folder";
    default: return "if the file was changed by hand, ingest the inputs into a new case";
    }
}

int allow_only_reading(void* /*context*/, int action, const char* first, const char* second, const char* /*schema*/,
                       const char* /*view*/) {
    const std::string_view name = first == nullptr ? "" : first;
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_RECURSIVE: return SQLITE_OK;
    case SQLITE_READ: return equals_ignoring_case(name, "pragma_optimize") ? SQLITE_DENY : SQLITE_OK;
    case SQLITE_FUNCTION: return equals_ignoring_case(second, "load_extension") ? SQLITE_DENY : SQLITE_OK;
    // Asked, and not carried out, when a virtual table such as json_each is first used.
    case SQLITE_UPDATE: return name == "sqlite_master" ? SQLITE_OK : SQLITE_DENY;
    default: return SQLITE_DENY;
    }
}

int spend_steps(void* context) {
    std::int64_t* left = static_cast<Database::Native*>(context)->steps_left;
    return left != nullptr && (*left -= steps_between_checks) < 0 ? 1 : 0;
}

void configure_sqlite() {
    // Counting allocations costs a lock on each. This fails, harmlessly, if a host program started SQLite first.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    for (const platform::SystemCall& call : platform::private_database_calls()) {
        sqlite3_vfs* const system = sqlite3_vfs_find(nullptr);
        system->xSetSystemCall(system, call.name, call.replacement);
    }
}

[[noreturn]] void refuse_writing() {
    throw Error("only one SELECT is allowed, and it may only read",
                "to change a case, use ingest or facts; to keep results, use --format csv");
}

} // namespace

struct Statement::Native {
    Database::Native& connection;
    sqlite3_stmt* handle = nullptr;
    std::optional<std::int64_t> max_steps; ///< Set for untrusted SQL.
    std::int64_t steps_left = 0;
    std::vector<std::pair<std::string, int>> named_columns; ///< Asking SQLite for each row costs more than the row.
    sqlite3_destructor_type lifetime = SQLITE_TRANSIENT;    // NOLINT(performance-no-int-to-ptr): SQLite's own macro

    explicit Native(Database::Native& owner) : connection(owner) {}
    Native(const Native&) = delete;
    Native& operator=(const Native&) = delete;
    ~Native() { sqlite3_finalize(handle); }

    void check(int code) const {
        if (code == SQLITE_OK) {
            return;
        }
        const int primary = code & 0xff;
        if (max_steps && primary == SQLITE_INTERRUPT) {
            throw TooManySteps("the query ran past " + counted(*max_steps, "step"),
                               "narrow it, or raise --limit sql-steps=N");
        }
        if (max_steps && (primary == SQLITE_ERROR || primary == SQLITE_TOOBIG || primary == SQLITE_MISMATCH)) {
            throw Error(sqlite3_errmsg(connection.handle),
                        "`lostrow sql` with no query lists the views and their columns; strings take 'single quotes'");
        }
        connection.fail(code);
    }
};

Statement::Statement(std::unique_ptr<Native> native) : native_(std::move(native)) {}
Statement::Statement(Statement&& other) noexcept = default;
Statement& Statement::operator=(Statement&& other) noexcept = default;
Statement::~Statement() = default;

void Statement::bind(int index, std::nullopt_t /*none*/) {
    native_->check(sqlite3_bind_null(native_->handle, index));
}

void Statement::bind(int index, std::int64_t value) {
    native_->check(sqlite3_bind_int64(native_->handle, index, value));
}

void Statement::bind(int index, double value) {
    native_->check(sqlite3_bind_double(native_->handle, index, value));
}

void Statement::bind(int index, std::string_view text) {
    native_->check(sqlite3_bind_text64(native_->handle, index, text.empty() ? "" : std::to_address(text.begin()),
                                       text.size(), native_->lifetime, SQLITE_UTF8));
}

void Statement::bind(int index, Blob blob) {
    native_->check(sqlite3_bind_blob64(native_->handle, index, blob.bytes.empty() ? "" : blob.bytes.data(),
                                       blob.bytes.size(), native_->lifetime));
}

void Statement::bind_named(const char* name, std::optional<std::string_view> text) {
    if (const int index = sqlite3_bind_parameter_index(native_->handle, name); index > 0) {
        bind(index, text);
    }
}

void Statement::borrow_values() {
    native_->lifetime = SQLITE_STATIC;
}

bool Statement::step() {
    native_->lifetime = SQLITE_TRANSIENT; // NOLINT(performance-no-int-to-ptr)
    std::int64_t*& budget = native_->connection.steps_left;
    std::int64_t* const outer = std::exchange(budget, native_->max_steps ? &native_->steps_left : nullptr);
    const int code = sqlite3_step(native_->handle);
    budget = outer;
    if (code != SQLITE_ROW && code != SQLITE_DONE) {
        native_->check(code);
    }
    return code == SQLITE_ROW;
}

void Statement::reset() {
    sqlite3_reset(native_->handle); // Its code repeats that of the last step, which has already thrown.
}

int Statement::column_count() const {
    return sqlite3_column_count(native_->handle);
}

std::string_view Statement::column_name(int column) const {
    const char* name = sqlite3_column_name(native_->handle, column);
    return name == nullptr ? "" : name;
}

int Statement::column_index(std::string_view name) const {
    for (int column = column_count() - 1; column >= 0; --column) { // The last, so `SELECT *, x AS time` overrides.
        if (equals_ignoring_case(column_name(column), name)) {
            return column;
        }
    }
    return -1;
}

int Statement::column_named(std::string_view name) const {
    std::vector<std::pair<std::string, int>>& known = native_->named_columns;
    if (const auto found = std::ranges::find(known, name, &std::pair<std::string, int>::first); found != known.end()) {
        return found->second;
    }
    const int column = column_index(name);
    if (column < 0) {
        throw Error("a query gives no column named " + std::string(name), "name one of its columns so, with AS");
    }
    known.emplace_back(name, column);
    return column;
}

ValueType Statement::type(int column) const {
    switch (sqlite3_column_type(native_->handle, column)) {
    case SQLITE_INTEGER: return ValueType::integer;
    case SQLITE_FLOAT: return ValueType::real;
    case SQLITE_TEXT: return ValueType::text;
    case SQLITE_BLOB: return ValueType::blob;
    default: return ValueType::null;
    }
}

std::int64_t Statement::integer(int column) const {
    return sqlite3_column_int64(native_->handle, column);
}

std::optional<std::int64_t> Statement::maybe_integer(int column) const {
    return is_null(column) ? std::nullopt : std::optional(integer(column));
}

double Statement::real(int column) const {
    return sqlite3_column_double(native_->handle, column);
}

std::string_view Statement::text(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(native_->handle, column));
    return bytes == nullptr
               ? std::string_view("")
               : std::string_view(bytes, static_cast<std::size_t>(sqlite3_column_bytes(native_->handle, column)));
}

Database::Native::~Native() {
    sqlite3_close_v2(handle);
    if (remove_if_empty && is_file(path) && platform::look_up(path).size == 0) {
        platform::remove_file(path);
    }
}

void Database::Native::fail(int code) const {
    const std::string cause =
        (sqlite3_errcode(handle) & 0xff) == (code & 0xff) ? sqlite3_errmsg(handle) : sqlite3_errstr(code);
    throw StorageError(
        {.message = (path.empty() ? "cannot use the temporary case: " : "cannot use the case file: ") + cause,
         .help = remedy_for(code),
         .file = path});
}

Database::Database(const std::string& path) : native_(std::make_unique<Native>()) {
    static std::once_flag configured;
    std::call_once(configured, configure_sqlite);
    native_->owner = this;
    native_->path = path;
    const std::string name = platform::database_name(path);
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (path.empty() ? SQLITE_OPEN_CREATE : 0);
    if (const int code = sqlite3_open_v2(name.c_str(), &native_->handle, flags, nullptr); code != SQLITE_OK) {
        native_->fail(code);
    }
    sqlite3* handle = native_->handle;
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    // Closing a database that we refused must not fold its write-ahead log into it, nor leave one where it had none.
    const char* resolved = sqlite3_db_filename(handle, "main");
    const bool has_log = !path.empty() && is_there(sqlite3_filename_wal(resolved));
    sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log ? 1 : 0, nullptr);
    // Otherwise a misspelt "column" is a string, and a rule silently matches nothing.
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DDL, 0, nullptr);
    sqlite3_busy_timeout(handle, 15'000);
    sqlite3_progress_handler(handle, steps_between_checks, spend_steps, native_.get());
    register_functions(handle);
    register_error_functions(*native_);
    register_records_table(*native_);
}

Database::Database(Database&& other) noexcept {
    *this = std::move(other);
}

Database& Database::operator=(Database&& other) noexcept {
    native_ = std::move(other.native_);
    if (native_) {
        native_->owner = this;
    }
    return *this;
}

Database::~Database() = default;

void Database::execute(std::string_view sql) {
    if (const int code = sqlite3_exec(native_->handle, std::string(sql).c_str(), nullptr, nullptr, nullptr);
        code != SQLITE_OK) {
        native_->fail(code);
    }
}

Statement Database::prepare(std::string_view sql) {
    auto statement = std::make_unique<Statement::Native>(*native_);
    statement->check(
        sqlite3_prepare_v2(native_->handle, sql.data(), static_cast<int>(sql.size()), &statement->handle, nullptr));
    return Statement(std::move(statement));
}

Statement Database::prepare_untrusted(std::string_view sql, std::int64_t max_steps) {
    auto statement = std::make_unique<Statement::Native>(*native_);
    statement->max_steps = statement->steps_left = max_steps;
    const std::string text(sql);
    const char* rest = nullptr;
    sqlite3_stmt* second = nullptr;

    sqlite3_set_authorizer(native_->handle, allow_only_reading, nullptr);
    const int code = sqlite3_prepare_v2(native_->handle, text.c_str(), -1, &statement->handle, &rest);
    const bool has_more =
        code == SQLITE_OK &&
        (sqlite3_prepare_v2(native_->handle, rest, -1, &second, nullptr) != SQLITE_OK || second != nullptr);
    sqlite3_set_authorizer(native_->handle, nullptr, nullptr);
    if (second != nullptr) {
        sqlite3_finalize(second);
    }

    if (code == SQLITE_AUTH || has_more) {
        refuse_writing();
    }
    statement->check(code);
    if (statement->handle == nullptr || sqlite3_stmt_readonly(statement->handle) == 0) {
        refuse_writing();
    }
    return Statement(std::move(statement));
}

std::int64_t Database::last_insert_id() const {
    return sqlite3_last_insert_rowid(native_->handle);
}

} // namespace lostrow::store
