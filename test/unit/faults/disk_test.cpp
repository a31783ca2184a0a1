#include "lostrow/link/open_case.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"
#include "unit/faults/failing_disk.hpp"

#include <sqlite3.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace lostrow::test {
namespace {

class ScratchCase {
public:
    void ingest(const std::string& task) const {
        const std::string log = "2025-03-11T08:00:00 [TASK_MANAGER ]I:  Task '" + task +
                                "' running CDC only in resume mode\n"
                                "2025-03-11T08:00:01 [SORTER ]W:  Something rare happened to " +
                                task + "\n";
        link::open_case({.case_file = path(), .inputs = {{.path = task + ".log", .content = log}}});
    }

    void save() const {
        if (std::filesystem::exists(path())) {
            std::filesystem::copy_file(path(), folder_.path() / "saved");
        }
    }

    void restore() const {
        std::filesystem::remove(path());
        std::filesystem::remove(path() + "-journal");
        if (std::filesystem::exists(folder_.path() / "saved")) {
            std::filesystem::copy_file(folder_.path() / "saved", path());
        }
    }

    /// Whether the case, once an unfinished write is rolled back, has the very bytes that were saved.
    bool is_as_saved() const {
        if (std::filesystem::exists(path())) {
            values(connect().get(), "PRAGMA user_version");
        }
        const auto bytes = [](const std::filesystem::path& file) {
            return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
        };
        return bytes(path()) == bytes(folder_.path() / "saved") && !std::filesystem::exists(path() + "-journal");
    }

    /// Every row of every table, as any SQLite client sees them.
    std::vector<std::string> rows() const {
        if (!std::filesystem::exists(path())) {
            return {};
        }
        const auto connection = connect();
        sqlite3* const db = connection.get();
        REQUIRE(values(db, "PRAGMA integrity_check") == std::vector<std::string>{"ok"});
        std::vector<std::string> all;
        for (const std::string& table : values(db, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1")) {
            all.push_back(table);
            std::ranges::move(values(db, "SELECT * FROM \"" + table + "\""), std::back_inserter(all));
        }
        return all;
    }

private:
    std::string path() const { return folder_.path() / "case.db"; }

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connect() const {
        sqlite3* db = nullptr;
        sqlite3_open(path().c_str(), &db);
        return {db, sqlite3_close};
    }

    static std::vector<std::string> values(sqlite3* db, const std::string& query) {
        std::vector<std::string> found;
        const auto keep = [](void* out, int count, char** row, char** /*names*/) {
            for (int i = 0; i < count; ++i) {
                static_cast<std::vector<std::string>*>(out)->emplace_back(row[i] == nullptr ? "NULL" : row[i]);
            }
            return 0;
        };
        REQUIRE(sqlite3_exec(db, query.c_str(), keep, &found, nullptr) == SQLITE_OK);
        return found;
    }

    test::ScratchFolder folder_;
};

// There are about a thousand operations. The release build fails each; the slower builds, a sample.
#ifdef NDEBUG
constexpr int operation_stride = 1;
#else
constexpr int operation_stride = 17;
#endif

/// For every N, the three kinds of fault take turns, because an ingest for each kind would take three times as long.
void fail_each_operation(const ScratchCase& scratch) {
    scratch.save();
    const std::vector<std::string> old_rows = scratch.rows();
    scratch.ingest("SECOND");
    const std::vector<std::string> new_rows = scratch.rows();
    REQUIRE((old_rows != new_rows));

    int refusals = 0;
    for (int n = 1;; n += operation_stride) {
        INFO("operation " << n);
        scratch.restore();
        bool succeeded = true;
        try {
            const FailingDisk disk(n, static_cast<FailingDisk::Fault>(n % 3));
            scratch.ingest("SECOND");
        } catch (const StorageError&) {
            succeeded = false;
            ++refusals;
            REQUIRE(FailingDisk::has_failed());
        }
        if (!succeeded && scratch.is_as_saved()) {
            continue; // The ingest above showed that these bytes are sound, and can be added to.
        }
        const std::vector<std::string> rows = scratch.rows();
        CHECK((rows == new_rows || (rows == old_rows && !succeeded)));
        if (!FailingDisk::has_failed()) {
            CHECK(succeeded);
            break;
        }
        if (rows != new_rows) {
            scratch.ingest("SECOND");
            CHECK((scratch.rows() == new_rows));
        }
    }
    CHECK(refusals > 3);
}

} // namespace

TEST_CASE("whichever write or sync fails, a case is the old one or the new one", "[faults][slow]") {
    const ScratchCase scratch;
    scratch.ingest("FIRST");
    fail_each_operation(scratch);
}

TEST_CASE("whichever write or sync fails, a first ingest can be run again", "[faults][slow]") {
    fail_each_operation(ScratchCase());
}

} // namespace lostrow::test
