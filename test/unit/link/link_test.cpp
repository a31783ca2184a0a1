#include "lostrow/model/text.hpp"
#include "support/cases.hpp"
#include "support/catch.hpp"

namespace lostrow::test {
namespace {

/// A load line whose own UTC timestamp is `utc`.
std::string anchor_line(const std::string& time, const std::string& utc) {
    std::string bytes;
    for (int shift = 56; shift >= 0; shift -= 8) {
        bytes += static_cast<char>(parse_iso_time(utc)->local >> shift);
    }
    return log_line(time, "Start loading table 'M'.'T' (Id = 1) by subtask 1. Start load timestamp " + to_hex(bytes));
}

std::string hourly_warnings(int from_hour, int to_hour) {
    std::string log;
    for (int hour = from_hour; hour <= to_hour; ++hour) {
        const std::string line = log_line(std::to_string(hour) + ":00:00", "Spool is slow", 'W');
        log += line + line; // A true repeat, byte for byte.
    }
    return log;
}

Texts instants(link::OpenCase opened) {
    return opened.db.texts("SELECT coalesce(substr(utc, 12, 5), '?') FROM records WHERE severity = 'warning'");
}

} // namespace

TEST_CASE("overlapping copies count once, and true repeats survive", "[link]") {
    const std::string full = banner_line("10:00:00") + hourly_warnings(11, 15);
    const auto warnings = [](const Files& files) {
        link::OpenCase opened = case_of(files);
        return opened.db.texts(
            "SELECT coalesce(task, '?') || ' ' || count(*) FROM events WHERE severity = 'warning' GROUP BY lane");
    };
    for (std::size_t cut = 5; cut < full.size(); cut += 61) {
        INFO(cut);
        CHECK(warnings({{"full.log", full}, {"head.log", full.substr(0, std::max<std::size_t>(cut, 150))}}) ==
              Texts{"INV 10"});
        CHECK(warnings({{"full.log", full}, {"a-tail.log", full.substr(std::min(cut, full.size() - 150))}}) ==
              Texts{"INV 10"});
    }
    CHECK(warnings({{"old.log", banner_line("10:00:00") + hourly_warnings(11, 13)},
                    {"new.log", hourly_warnings(12, 15)}}) == Texts{"INV 10"});
    CHECK(warnings({{"full.log", full}, {"pasted.txt", replace_all(hourly_warnings(12, 13), "  ", " ")}}) ==
          Texts{"INV 10"});
}

TEST_CASE("different tasks never overlap, and a copy that fits both joins neither", "[link]") {
    link::OpenCase opened = case_of({{"a.log", banner_line("10:00:00", "A") + hourly_warnings(11, 13)},
                                     {"b.log", banner_line("10:00:00", "B") + hourly_warnings(11, 13)},
                                     {"c.log", hourly_warnings(12, 13)}});
    CHECK(opened.db.texts(
              "SELECT coalesce(task, '?') || count(*) FROM events WHERE severity = 'warning' GROUP BY task") ==
          Texts{"?4", "A6", "B6"});
}

TEST_CASE("a missing rotated file is a hole, and the time between runs is not", "[link]") {
    const std::string first = banner_line("10:00:00") + hourly_warnings(11, 12);
    const auto holes = [&](const std::string& ending, const std::string& next) {
        return case_of({{"a.log", first + ending}, {"b.log", next}}).db.integer("SELECT count(*) FROM holes");
    };
    const std::string stop = log_line("12:00:01", "Task management thread terminated");
    CHECK(holes("", banner_line("12:00:02")) == 0);
    CHECK(holes("", banner_line("16:00:00")) == 1);
    CHECK(holes(stop, banner_line("16:00:00") + log_line("16:00:00", "Task 'INV' running CDC only in resume mode")) ==
          0);
    CHECK(holes(stop, banner_line("16:00:00")) == 1);
}

TEST_CASE("a table id takes its name within its task, even from a later line", "[link]") {
    const std::string by_id = log_line("10:01:00", "Start collecting changes for table id = 1");
    link::OpenCase opened =
        case_of({{"a.log", banner_line("10:00:00", "A") + by_id + anchor_line("10:02:00", "2025-06-02T10:02:00")},
                 {"b.log", banner_line("10:00:00", "B") + by_id}});
    CHECK(opened.db.texts(
              "SELECT task || coalesce(table_name, '?') FROM events WHERE kind = 'load.caching' ORDER BY 1") ==
          Texts{"AM.T", "B?"});
}

TEST_CASE("a zone is recovered, shared by a host, and never guessed", "[link]") {
    const std::string late = log_line("12:00:00", "Slow", 'W');
    const std::string anchored = banner_line("10:00:00") + anchor_line("10:00:02", "2025-06-02T04:30:00");
    CHECK(instants(case_of({{"a.log", anchored + late}})) == Texts{"06:30"});
    CHECK(instants(case_of({{"a.log", anchored}, {"b.log", banner_line("11:00:00", "B") + late}})) == Texts{"06:30"});
    CHECK(instants(case_of({{"a.log", anchored}, {"b.log", banner_line("11:00:00", "B", "other") + late}})) ==
          Texts{"?"});
    CHECK(instants(case_of({{"a.log", anchored + anchor_line("11:00:00", "2025-06-02T09:00:00") + late}})) ==
          Texts{"?"});
    CHECK(instants(case_of({{"a.log", anchor_line("10:00:00", "2025-06-01T10:00:00") + late}})) == Texts{"?"});
    CHECK(instants(case_of({{"a.log", anchored + late}}, {{"zone", "a.*", "UTC"}})) == Texts{"12:00"});
}

TEST_CASE("autumn's repeated hour is settled by file order", "[link]") {
    std::string night;
    for (const std::string time : {"01:30", "02:40", "02:10", "03:30"}) {
        night += log_line("2025-10-26T" + time + ":00", "Slow", 'W');
    }
    const Texts wanted = {"23:30", "00:40", "01:10", "02:30"};
    const std::vector<store::Fact> berlin = {{"zone", "", "Europe/Berlin"}};
    CHECK(instants(case_of({{"a.log", night}}, berlin)) == wanted);
    CHECK(instants(case_of({{"a.log", anchor_line("2025-10-20T12:00:00", "2025-10-20T10:00:00") + night}})) == wanted);
    CHECK(instants(case_of({{"a.log", night + anchor_line("2025-10-28T12:00:00", "2025-10-28T11:00:00")}})) == wanted);
    CHECK(instants(case_of({{"a.log", log_line("2025-10-26T02:30:00", "Slow", 'W')}}, berlin)) == Texts{"?"});
}

TEST_CASE("a gap in one task's logs cuts its own load, whichever task the next file opens with", "[link]") {
    const auto loading = [](const std::string& task, const std::string& minute) {
        return banner_line(minute + ":00", task) +
               log_line(minute + ":01", "Task '" + task + "' running full load and CDC in fresh start mode") +
               log_line(minute + ":06", "Start loading table 'HR'.'STAFF' (Id = 2) by subtask 2");
    };
    const std::string finished =
        "Loading finished for table 'HR'.'STAFF' (Id = 2) by subtask 2. 80 records transferred.";
    Files files = {{"1.log", loading("PAY", "08:00")},
                   {"2.log", loading("ROTA", "12:00") + log_line("12:00:08", finished) +
                                 banner_line("12:00:10", "PAY") + log_line("12:00:24", finished)}};
    if (GENERATE(false, true)) { // Then ROTA has the first lane.
        files.emplace_back("0.log", banner_line("07:00:00", "ROTA"));
    }
    CHECK(case_of(files).db.texts("SELECT task || ' ' || across_cut FROM loads ORDER BY 1") ==
          Texts{"PAY 1", "ROTA 0"});
}

} // namespace lostrow::test
