#include "lostrow/catalog/catalog.hpp"
#include "store/event_writer.hpp"
#include "support/cases.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

namespace lostrow::test {
namespace {

std::string storm(int lines, int tables) {
    std::string log = banner_line("08:00:00");
    for (int n = 0; n < lines; ++n) {
        log +=
            log_line("08:00:01", fmt::format("Applying UPDATES one-by-one for table 'DOCK'.'T{0}' ({0})", n % tables));
    }
    return log;
}

} // namespace

TEST_CASE("events that say the same share their wording, and each is still a row", "[store]") {
    const int lines = GENERATE(3, 30, 31, 32, 63, 1000); // Around the size of a batch.
    link::OpenCase opened = case_of({{"a.log", storm(lines, 3)}});
    CHECK(opened.db.integer("SELECT count(*) FROM raw_wording") == 4);
    CHECK(opened.db.integer("SELECT count(*) FROM events") == lines + 1);
    CHECK(opened.db.integer("SELECT count(*) FROM events WHERE table_name = 'DOCK.T' || ((line - 2) % 3) "
                            "AND text LIKE '%(' || ((line - 2) % 3) || ')'") == lines);
    CHECK(opened.db.texts("SELECT key FROM spans ORDER BY 1") == Texts{"7204/DOCK.T0", "7204/DOCK.T1", "7204/DOCK.T2"});
}

TEST_CASE("taking out one file's events leaves those of a file that says the same", "[store]") {
    link::OpenCase opened = case_of({{"a.log", storm(5, 1)}, {"b.log", storm(5, 1) + log_line("09:00:00", "Idle")}});
    store::delete_events(opened.db, "source_id = 1");
    CHECK(opened.db.texts("SELECT source_id || ' ' || count(*) FROM raw_event GROUP BY source_id") == Texts{"2 6"});
    CHECK(opened.db.integer("SELECT count(*) FROM raw_wording") == 2);
}

TEST_CASE("a message that repeats in a block keeps each line's own time, thread and level", "[store]") {
    link::OpenCase opened = case_of(
        {{"a.log", banner_line("08:00:00") + "00000011: 2025-06-02T08:00:01 [SORTER          ]W:  Queue is full\n"
                                             "00000012: 2025-06-02T08:00:02 [SORTER          ]W:  Queue is full\n"
                                             "00000011: 2025-06-02T08:00:03 [SORTER          ]E:  Queue is full\n"
                                             "00000011: 2025-06-02T08:00:04 [SORTER          ]W:  Queue is full\n"}});
    CHECK(opened.db.texts("SELECT line || substr(time, 17) || ' ' || thread || ' ' || kind FROM events WHERE line > 1 "
                          "ORDER BY seq") == Texts{"2:01 00000011 unknown.warning", "3:02 00000012 unknown.warning",
                                                   "4:03 00000011 unknown.error", "5:04 00000011 unknown.warning"});
    CHECK(opened.db.integer("SELECT sum(count) FROM templates") == 4);
}

TEST_CASE("a message that earlier blocks repeated keeps each line's own thread, level and shape count", "[store]") {
    constexpr int rounds = 4000; // Many blocks, so that later ones meet what earlier ones stored.
    std::string log = banner_line("08:00:00");
    for (int n = 0; n < rounds; ++n) {
        for (const char* head : {"11: 2025-06-02T08:00:01 [SORTER ]I", "12: 2025-06-02T08:00:01 [SORTER ]I",
                                 "11: 2025-06-02T08:00:01:500000 [SORTER ]I", "11: 2025-06-02T08:00:01 [SORTER ]W"}) {
            log +=
                fmt::format("000000{}:  Applying UPDATES one-by-one for table 'DOCK'.'T{}'{:200}\n", head, n % 2, "");
        }
        log += "00000011: 2025-06-02T08:00:01 [SORTER ]W:  Queue is full\n";
    }
    link::OpenCase opened =
        link::open_case({.inputs = {{.path = "a.log", .content = log}}, .options = {.threads = GENERATE(1, 3)}});
    CHECK(opened.db.integer("SELECT count(*) FROM block") > 16);
    CHECK(opened.db.texts("SELECT thread || ' ' || severity || ' ' || substr(time, 18) || ' ' || count(*) FROM events "
                          "WHERE table_name = 'DOCK.T' || ((line - 2) / 5 % 2) GROUP BY thread, severity, time "
                          "ORDER BY min(seq)") == Texts{"00000011 info 01 4000", "00000012 info 01 4000",
                                                        "00000011 info 01.500000 4000", "00000011 warning 01 4000"});
    CHECK(opened.db.integer("SELECT sum(count) FROM templates") == rounds);
}

TEST_CASE("a pattern that opens with a group matches all that the group allows", "[catalog]") {
    const auto [pattern, text] = GENERATE(table<std::string, std::string>({{"(?P<a>Dock|Quay) shut", "Quay shut"},
                                                                           {"(?P<a>Dock )?Shut", "Shut"},
                                                                           {"(?P<a>Docks?) shut", "Dock shut"},
                                                                           {"(?P<a>Dock) shut|Closed", "Closed"},
                                                                           {"(?P<a>Dock[)|]) shut", "Dock| shut"}}));
    const catalog::Catalog catalog(std::vector<catalog::DataFile>{
        {"mine.toml", "[[message]]\nformats = ['replicate_log']\nkind = 'dock.shut'\npattern = '" + pattern +
                          "'\nsample = ['" + text + "']\nprovenance = 'seen'\n"}});
    const auto found = catalog.classify("replicate_log", {.severity = Severity::info, .text = text});
    CHECK(found.event.value_or(Event{}).kind == "dock.shut");
}

} // namespace lostrow::test
