#include "store/batch_insert.hpp"
#include "store/row_ids.hpp"
#include "support/catch.hpp"

#include <rapidcheck.h>

namespace lostrow::store {
namespace {

TEST_CASE("batches hold the rows that were added, however values repeat and wherever they are flushed", "[store]") {
    const auto holds_all = [] {
        Database db("");
        db.execute("CREATE TABLE t (n, value)");
        BatchInsert batch(db, "t", 2);
        std::vector<std::string> added;
        const int rows = *rc::gen::resize(100, rc::gen::inRange(0, 200));
        for (int n = 0; n < rows; ++n) {
            const int choice = *rc::gen::element(0, 1, 2, 3, 4);
            if (choice < 2) {
                batch.add(n, choice);
                added.push_back(std::to_string(choice));
            } else if (choice == 2) {
                batch.add(n, std::nullopt);
                added.emplace_back("NULL");
            } else {
                const std::string text(choice == 3 ? 0 : n, 'x');
                batch.add(n, text);
                added.push_back("'" + text + "'");
            }
            if (*rc::gen::resize(100, rc::gen::inRange(0, 60)) == 0) {
                batch.flush();
            }
        }
        batch.flush();
        RC_ASSERT(db.texts("SELECT quote(value) FROM t WHERE n + 1 = rowid") == added);
    };
    CHECK(rc::check(holds_all));
}

TEST_CASE("equal rows keep their id while the table of ids grows, and no id is given twice", "[store]") {
    RowIds ids(10);
    for (const bool is_first_pass : {true, false}) {
        int as_expected = 0;
        for (int n = 1; n <= 5000; ++n) {
            as_expected +=
                ids.of(key_of_row({n}, {"a"})) == std::pair<std::int64_t, bool>(10 + n, is_first_pass) ? 1 : 0;
        }
        CHECK(as_expected == 5000);
    }
    ids.forget();
    CHECK(ids.of(key_of_row({1}, {"a"})).first == 5011);
    CHECK(key_of_row({}, {"ab", "c"}) != key_of_row({}, {"a", "bc"}));
}

} // namespace
} // namespace lostrow::store
