#include "lostrow/model/text.hpp"
#include "support/catch.hpp"
#include "support/parsed.hpp"

namespace lostrow::test {

TEST_CASE("a whole task log line is split into its parts", "[replicate]") {
    const Parsed parsed = parse("replicate_log", "00007204: 2025-06-02T06:00:09:004512 [METADATA_MANAGE ]E:  "
                                                 "No (such) [dbo] thing [1020101]  (a.c:1)  (meta_data.cpp:77)\n");
    REQUIRE(parsed.messages.size() == 1);
    const OwnedRecord& record = parsed.messages[0];
    CHECK(record.thread == "00007204");
    CHECK(format_time(record.time->local, record.time->digits) == "2025-06-02T06:00:09.004512");
    CHECK(record.component == "METADATA_MANAGE");
    CHECK(record.severity == Severity::error);
    CHECK(record.code == "1020101");
    CHECK(record.text == "No (such) [dbo] thing [1020101]  (a.c:1)");
}

TEST_CASE("what a paste leaves of a header still starts a record", "[replicate]") {
    for (const std::string header :
         {"123456789: 2025-06-02T06:00:09 [SORTER          ]W:  ", "2025-06-02T06:00:09.5 [SORTER ] W: ", "[SORTER]W: ",
          "]W: ", "[...]W: ", "\"[SORTER ]W: ", "Line 8: 7204: 2025-06-02T06:00:09 [SORTER ]W: ",
          "06:00:09 2025-06-02T06:00:09 [SORTER ]W: ", "-02T06:00:09 [SORTER ]W: ", "RTER    ]W:  "}) {
        INFO(header);
        const Parsed parsed = parse("replicate_log", header + "Disk is slow [720008]  (io.c:4");
        REQUIRE(parsed.messages.size() == 1);
        CHECK(parsed.messages[0].severity == Severity::warning);
        CHECK(parsed.messages[0].text == "Disk is slow");
        CHECK(parsed.messages[0].code == "720008");
    }
}

TEST_CASE("a record runs on to its location, and prose is not part of one", "[replicate]") {
    const Parsed parsed = parse("replicate_log", "Hello, see below.\n"
                                                 "1: 2025-06-02T06:00:09 [TARGET_APPLY ]T: Going to run\n"
                                                 "UPDATE t\n\n SET a = 1  (bulk.c:2)\n"
                                                 "\nThanks\n");
    REQUIRE(parsed.messages.size() == 1);
    CHECK(parsed.messages[0].text == "Going to run\nUPDATE t\n\n SET a = 1");
    CHECK(parsed.unparsed == 2);
}

TEST_CASE("a child process's line inside a message starts no record", "[replicate]") {
    const Parsed parsed =
        parse("replicate_log", "[IO ]T: Child 7 : 0042: 2025-06-02T06:00:09 [SERVER ]E: No (a.c:1)\n");
    REQUIRE(parsed.messages.size() == 1);
    CHECK(parsed.messages[0].severity == Severity::trace);
}

TEST_CASE("a number in brackets inside a value is no code", "[replicate]") {
    const std::string header = "2025-06-02T06:00:09 [IO ]E: ";
    CHECK(parse("replicate_log", header + "Failed: VALUES ('call [8812345] soon')").messages.at(0).code.empty());
    CHECK(parse("replicate_log", header + "Can't apply [1022510] Zero rows").messages.at(0).code == "1022510");
}

TEST_CASE("a marked cut is an event, and an impossible time is a problem", "[replicate]") {
    const Parsed parsed =
        parse("replicate_log", "2025-06-02T06:00:09 [IO ]I: a\n<snip>\n2025-02-30T06:00:09 [IO ]I: b\n");
    REQUIRE(parsed.events.size() == 1);
    CHECK(parsed.events[0].kind == "log.cut");
    CHECK_FALSE(parsed.messages.at(1).time);
    CHECK(parsed.problems.at(0).line == 3);
}

TEST_CASE("task logs are detected by their lines, and other logs are not", "[replicate]") {
    CHECK(detected("See:\n]W: Table is suspended\n") == "replicate_log");
    CHECK(detected("[INFO]: started\n2025-06-02 06:00:09 [MAIN]: done\n").empty());
}

} // namespace lostrow::test
