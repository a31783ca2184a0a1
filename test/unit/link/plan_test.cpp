#include "link/plan.hpp"
#include "lostrow/link/open_case.hpp"
#include "lostrow/model/text.hpp"
#include "model/source_digest.hpp"
#include "store/sqlite.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <set>

namespace lostrow::link {
namespace {

std::string order_of(std::vector<DeclaredStep> steps) {
    std::string names;
    for (const DeclaredStep& step : in_running_order(std::move(steps))) {
        names += step.name;
    }
    return names;
}

bool declares(std::string_view names, std::string_view table) {
    return std::ranges::any_of(split_words(names),
                               [&](std::string_view name) { return name.substr(0, name.find(':')) == table; });
}

/// Notes each table that a step touches without having declared it.
struct Watch {
    const DeclaredStep* step = nullptr;
    std::set<std::string> linked_tables;
    std::set<std::string> undeclared;

    static int see(void* self, int action, const char* table, const char* /*column*/, const char* /*database*/,
                   const char* /*view*/) {
        Watch& watch = *static_cast<Watch*>(self);
        const bool writes = action == SQLITE_INSERT || action == SQLITE_UPDATE || action == SQLITE_DELETE ||
                            action == SQLITE_CREATE_TABLE;
        const DeclaredStep* step = watch.step;
        if ((writes || action == SQLITE_READ) && step != nullptr && watch.linked_tables.contains(table) &&
            !declares(step->writes, table) && (writes || !declares(step->reads, table))) {
            if (step->writes.empty() && contains(step->sql, std::string("CREATE TABLE ") + table + " (")) {
                return SQLITE_OK;
            }
            watch.undeclared.insert(std::string(step->name) + (writes ? " writes " : " reads ") + table);
        }
        return SQLITE_OK;
    }
};

TEST_CASE("link plan: a step follows the writers of what it reads") {
    CHECK(order_of({{"c", "y", "z"}, {"b", "x", "y"}, {"a", "", "x"}, {"d", "", "w"}}) == "abcd");
    CHECK(order_of({{"c", "x", "x:last"}, {"b", "x:first", "x:second"}, {"a", "", "x:first"}}) == "abc");
    CHECK(order_of({{"b", "v", "y"}, {"a", "", "x"}, {.name = "s", .sql = "-- v is a view of: x\n"}}) == "sab");
}

TEST_CASE("link plan: a cycle and an unknown name are errors") {
    CHECK_THROWS_WITH(order_of({{"a", "y", "x"}, {"b", "x", "y"}}), "link steps wait for each other: a -> b -> a");
    CHECK_THROWS_WITH(order_of({{"a", "x:frist", "y"}, {"b", "", "x:first"}}),
                      "the link step a reads x:frist, which nothing writes");
}

TEST_CASE("link plan: steps touch only what they declare, and every case has the same tables") {
    constexpr std::string_view all_names = "SELECT name FROM sqlite_schema ORDER BY name";
    const std::vector<std::string> of_empty_case = open_case({}).db.texts(all_names);
    Watch watch;
    std::set<std::string_view> ran;
    OpenCase opened = open_case({.inputs = {{.path = "sample_logs"}}});
    CHECK(opened.db.texts(all_names) == of_empty_case);
    for (const std::string& name : opened.db.texts("SELECT substr(name, 8) FROM meta WHERE value = 'table'")) {
        watch.linked_tables.insert(name);
    }
    watch.step = nullptr;
    sqlite3_set_authorizer(opened.db.native().handle, Watch::see, &watch);
    relink({opened.db, opened.catalog, Limits()}, [&](const DeclaredStep& step) {
        watch.step = &step;
        ran.insert(step.name);
    });
    CHECK(watch.linked_tables.contains("event_row"));
    CAPTURE(watch.undeclared);
    CHECK(watch.undeclared.empty());
    CHECK(ran.size() == planned_steps().size());
}

TEST_CASE("link plan: a case notes which code linked it") {
    CHECK(open_case({}).db.texts("SELECT value FROM meta WHERE name = 'link'").at(0) == source_digest());
}

} // namespace
} // namespace lostrow::link
