#include "lostrow/store/records.hpp"

#include "lostrow/model/text.hpp"
#include "store/block.hpp"
#include "store/word_filter.hpp"
#include "support/cases.hpp"
#include "support/catch.hpp"

#include <random>

namespace lostrow::test {
namespace {

std::string random_text(std::mt19937& random, std::size_t size) {
    static constexpr std::string_view letters = "aAbB01aAbB01aAbB01aAbB01 ._\xC3";
    std::string text;
    while (text.size() < size) {
        text.append(random() % 50 == 0 ? random() % 150 : 1, letters[random() % letters.size()]);
    }
    return text;
}

/// The plain way: every run of letters and digits.
std::vector<std::string> plain_words(std::string_view text) {
    std::vector<std::string> words(1);
    for (const char c : text) {
        is_alphanumeric(c) ? words.back().push_back(c) : void(words.emplace_back());
    }
    return words;
}

/// Several blocks of records, a second apart, each with a word of its own.
std::string long_log() {
    std::string log = banner_line("06:00:00");
    const Micros start = parse_iso_time("2025-06-02T06:00:00")->local;
    for (int i = 1; i <= 5000; ++i) {
        const std::string text =
            "Row key" + std::to_string(100'000 + i) + (i % 7 == 0 ? "\n  goes on " : " ") + std::string(120, '-');
        log += log_line(format_time(start + i * one_second), text, i % 500 == 0 ? 'W' : 'V');
    }
    return log;
}

std::vector<std::int64_t> lines_matching(store::Database& db, const store::RecordQuery& query) {
    std::vector<std::int64_t> lines;
    store::RecordCursor cursor(db, query);
    while (const store::StoredRecord* stored = cursor.next()) {
        lines.push_back(stored->record.line);
    }
    return lines;
}

} // namespace

TEST_CASE("a word filter never hides a word that a plain scan finds", "[store]") {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): seeded so that a failure repeats
    std::int64_t hidden = 0;
    std::int64_t long_words = 0;
    for (int round = 0; round < 300; ++round) {
        const std::string text = random_text(random, random() % 2000);
        std::string filter;
        store::build_word_filter({text}, filter);
        const std::vector<std::string> words = plain_words(text);
        const auto wanted = std::ranges::count_if(words, [](const std::string& word) { return word.size() >= 6; });
        REQUIRE(std::ssize(store::word_hashes(text)) == wanted);
        long_words += wanted;
        for (const std::string& word : words) {
            hidden += store::may_hold_words(filter, store::word_hashes(upper(word))) ? 0 : 1;
        }
    }
    CHECK(long_words > 1000);
    CHECK(hidden == 0);
}

TEST_CASE("a word filter turns away most words that are absent", "[store]") {
    std::string text;
    for (int i = 0; i < 5000; ++i) {
        text += "present" + std::to_string(i) + " ";
    }
    std::string filter;
    store::build_word_filter({text}, filter);
    int let_through = 0;
    for (int i = 0; i < 2000; ++i) {
        let_through += store::may_hold_words(filter, store::word_hashes("absent" + std::to_string(i))) ? 1 : 0;
    }
    CHECK(let_through < 60);
}

TEST_CASE("a block gives back what it was given, and refuses damage", "[store]") {
    store::Block block;
    block.add({.line = 7,
               .time = Stamp{-5, 3, -330},
               .severity = Severity::error,
               .code = "X",
               .text = "a\"b",
               .raw = "\"a\"\"b\""});
    block.add({.kind = RecordKind::filler, .line = 8});
    store::PackedBlock packed;
    block.pack(packed, store::Packing::small);
    store::Block again;
    REQUIRE(again.unpack(packed.text, packed.layout));
    REQUIRE(again.size() == 2);
    CHECK(again.record(0).text == "a\"b");
    CHECK(again.record(0).time == Stamp{-5, 3, -330});
    CHECK(again.record(0).code == "X");
    CHECK_FALSE(again.record(1).time);
    packed.text[packed.text.size() - 6] ^= 1;
    CHECK_FALSE(again.unpack(packed.text, packed.layout));
}

TEST_CASE("conditions that choose blocks give what a full scan gives", "[store][slow]") {
    link::OpenCase opened = case_of({{"a.log", long_log()}}, {{"zone", "", "+02:00"}}, 2);
    store::Database& db = opened.db;
    REQUIRE(db.integer("SELECT count(*) FROM block") > 3);
    // A unary plus keeps SQLite from offering the condition to the table.
    for (const std::string condition :
         {"@time >= '2025-06-02T06:30' AND @time < '2025-06-02T06:40'", "@time = '2025-06-02T07:00:00'",
          "@time > '2025-06-02 07'", "@time <= '2025-06-02T06:00:09'",
          "@utc BETWEEN '2025-06-02T04:30:00Z' AND '2025-06-02T04:31'", "@file = 'a.log' AND @line = 9 + 1",
          "@text LIKE '%KEY10_999%'", "@text GLOB 'Row key10[12]000*'", "@line > 5000 OR @line < 3"}) {
        INFO(condition);
        const std::string query = "SELECT line FROM records WHERE " + condition + " ORDER BY line";
        const Texts scanned = db.texts(replace_all(query, "@", "+"));
        CHECK_FALSE(scanned.empty());
        CHECK(db.texts(replace_all(query, "@", "")) == scanned);
    }
    CHECK(lines_matching(db, {.any_of = {"key100007"}, .whole_words = true}) == std::vector<std::int64_t>{8});
    CHECK(lines_matching(db, {.any_of = {"key10000"}, .whole_words = true}).empty());
    CHECK(lines_matching(db, {.any_of = {"KEY100001", "key10000", "key100002", "Key105000"},
                              .whole_words = true,
                              .ignore_case = true}) == std::vector<std::int64_t>{2, 3, 5715});
    CHECK(lines_matching(db, {.any_of = {"7204", "absent"}, .whole_words = true}).size() == 5001);
    CHECK(lines_matching(db, {.any_of = {"key100007\n  goes"}}) == std::vector<std::int64_t>{8});
    CHECK(lines_matching(db, {.any_of = {"ey10000"}}).size() == 9);
    CHECK(lines_matching(db, {.source_id = 1, .first_line = 9, .last_line = 9}) == std::vector<std::int64_t>{8});
}

TEST_CASE("the case is the same at any thread count", "[store][slow]") {
    const auto contents = [](int threads) {
        return case_of({{"a.log", long_log()}}, {}, threads)
            .db.texts("SELECT seq || text FROM events UNION ALL SELECT hex(text) || hex(layout) FROM block_data "
                      "UNION ALL SELECT hex(bloom) FROM block_words UNION ALL SELECT shape || count FROM templates");
    };
    const Texts alone = contents(1);
    CHECK(alone.size() > 15);
    CHECK((contents(2) == alone));
    CHECK((contents(7) == alone));
}

TEST_CASE("untrusted SQL may only read, once, for so long", "[store]") {
    link::OpenCase opened = case_of({{"a.log", banner_line("06:00:00")}});
    const auto run = [&](const char* sql) { return opened.db.prepare_untrusted(sql, 100'000).step(); };
    CHECK(run("SELECT * FROM events, json_each(attrs); -- one statement"));
    for (const char* sql :
         {"DELETE FROM source", "SELECT 1; DELETE FROM source", "PRAGMA user_version = 9", "ATTACH '' AS x",
          "VACUUM INTO 'copy.db'", "CREATE TEMP TABLE t (x)", "SELECT \"misspelt\" FROM events", "",
          "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"}) {
        INFO(sql);
        CHECK_THROWS_AS(run(sql), Error);
    }
    CHECK(opened.db.integer("SELECT count(*) FROM source") == 1);
}

TEST_CASE("a file is known by its content, and unknown wording is grouped within a bound", "[store]") {
    std::string noisy;
    for (int i = 0; i < 1100; ++i) {
        noisy +=
            log_line("07:00:00", std::string{'Q', static_cast<char>('a' + i % 26), static_cast<char>('a' + i / 26 % 26),
                                             static_cast<char>('a' + i / 676)});
    }
    link::OpenCase opened = case_of({{"a.log", banner_line("06:00:00")},
                                     {"b.log", banner_line("06:00:00")},
                                     {"a.log", noisy},
                                     {"b.log", banner_line("06:00:00")}});
    CHECK(opened.db.texts("SELECT file || ' ' || status FROM sources") ==
          Texts{"a.log read", "a.log~2 read", "b.log duplicate"});
    CHECK(opened.db.texts("SELECT (count(*) <= 1001) || ' ' || sum(count) FROM templates") == Texts{"1 1100"});
}

} // namespace lostrow::test
