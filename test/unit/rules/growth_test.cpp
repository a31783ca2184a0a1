// Each rule's own firing case is copied N and 10N times, and every query that links or answers it has its steps
// counted.
#include "analysis/rule_gaps.hpp"
#include "link/plan.hpp"
#include "lostrow/analysis/answer.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "lostrow/model/text.hpp"
#include "store/sqlite.hpp"
#include "support/catch.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace lostrow::rules {
namespace {

enum class Growth : std::uint8_t { days, tables, tasks };
struct Work {
    std::int64_t steps = 0;
    std::int64_t rows = 0;
};
using WorkBySql = std::map<std::string, Work, std::less<>>;

std::string days_later(std::string_view text, int days) {
    static const RE2 date(R"((20\d\d([-/])\d\d[-/]\d\d))", RE2::Latin1);
    std::string moved(text);
    re2::StringPiece found;
    std::string mark;
    for (re2::StringPiece rest(text.data(), text.size()); RE2::FindAndConsume(&rest, date, &found, &mark);) {
        if (const auto day = parse_iso_time(replace_all(std::string(found), "/", "-") + "T00:00:00")) {
            const std::string later = format_time(day->local + (Micros{days} * 24 * 60 * one_minute));
            moved.replace(static_cast<std::size_t>(found.data() - text.data()), found.size(),
                          replace_all(later.substr(0, found.size()), "-", mark));
        }
    }
    return moved;
}

/// Each name, in either case, ends in two letters of the copy's own.
std::string renamed(std::string text, const std::vector<std::string>& names, int copy) {
    const std::string ending{static_cast<char>('a' + (copy / 26)), static_cast<char>('a' + (copy % 26))};
    for (const std::string& name : names) {
        RE2::GlobalReplace(&text, RE2(R"((\b|_)()" + RE2::QuoteMeta(upper(name)) + R"()\b)", RE2::Latin1),
                           R"(\1\2)" + upper(ending));
        RE2::GlobalReplace(&text, RE2(R"((?i)(\b|_)()" + RE2::QuoteMeta(name) + R"()\b)", RE2::Latin1),
                           R"(\1\2)" + ending);
    }
    return text;
}

class Grower {
public:
    explicit Grower(const RuleTest& test) : test_(test) {
        analysis::Investigation one({.inputs = test.inputs, .facts = test.facts, .options = {.threads = 1}});
        tasks_ = one.db().texts("SELECT DISTINCT task FROM lane WHERE task NOT NULL");
        tables_ = one.db().texts(R"(
            SELECT DISTINCT regexp_capture(table_name, '(\w+)$') AS name
            FROM (SELECT table_name FROM event UNION SELECT table_name FROM raw_setting) WHERE name NOT NULL)");
        timed_ = one.db().texts("SELECT file FROM source WHERE first_us NOT NULL");
    }

    link::CaseRequest request(Growth growth, int copies) const {
        link::CaseRequest grown{.inputs = test_.inputs, .facts = test_.facts, .options = {.threads = 1}};
        const std::vector<std::string> names = growth == Growth::tasks    ? tasks_
                                               : growth == Growth::tables ? tables_
                                                                          : std::vector<std::string>();
        for (int copy = 1; copy < copies; ++copy) {
            for (store::Input input : test_.inputs) {
                if (growth != Growth::days || std::ranges::count(timed_, input.path) > 0) {
                    input.content = renamed(days_later(input.content.value_or(""), growth == Growth::tasks ? 0 : copy),
                                            names, copy);
                    input.path = std::to_string(copy) + "/" + renamed(input.path, names, copy);
                    grown.inputs.push_back(std::move(input));
                }
            }
            for (store::Fact fact : growth == Growth::tables ? test_.facts : std::vector<store::Fact>()) {
                fact.subject = renamed(fact.subject, names, copy);
                grown.facts.push_back(std::move(fact));
            }
        }
        return grown;
    }

private:
    const RuleTest& test_;
    std::vector<std::string> tasks_;
    std::vector<std::string> tables_;
    std::vector<std::string> timed_;
};

int count_work(unsigned event, void* all, void* handle, void* /*time*/) {
    auto* const statement = static_cast<sqlite3_stmt*>(handle);
    const char* const sql = sqlite3_sql(statement); // Null for a statement of SQLite's own.
    Work& work = (*static_cast<WorkBySql*>(all))[sql == nullptr ? "" : sql];
    work.rows += event == SQLITE_TRACE_ROW ? 1 : 0;
    work.steps += sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 1);
    return 0;
}

WorkBySql work_to_answer(const link::CaseRequest& request, const RuleTest& test) {
    WorkBySql work;
    analysis::Investigation investigation(request);
    store::Database& db = investigation.db();
    sqlite3_trace_v2(db.native().handle, SQLITE_TRACE_PROFILE | SQLITE_TRACE_ROW, count_work, &work);
    link::relink({db, investigation.catalog(), investigation.limits()});
    analysis::why(investigation, analysis::suspect_of(test));
    return work;
}

const RuleTest& fullest_firing_test(const Rule& rule) {
    return *std::ranges::max_element(rule.tests, {}, [](const RuleTest& test) {
        std::size_t bytes = 0;
        for (const store::Input& input : test.inputs) {
            bytes += input.content.value_or("").size();
        }
        return std::pair(test.fires, bytes);
    });
}

void check_growth(Growth growth) {
    constexpr int few = 10;
    constexpr std::int64_t most_times = 20;          // Ten is linear, and a hundred is quadratic.
    constexpr std::int64_t steps_of_any_query = 400; // One that the smaller case hardly runs must not look steep.
    std::map<std::string, std::string> steep;
    for (const Rule& rule : load_rules(catalog::Catalog())) {
        const RuleTest& test = fullest_firing_test(rule);
        const Grower grower(test);
        WorkBySql small = work_to_answer(grower.request(growth, few), test);
        REQUIRE(small.size() > 100);
        for (const auto& [sql, large] : work_to_answer(grower.request(growth, 10 * few), test)) {
            // A rule that pairs every task with every other has as many more findings.
            const bool finds_more = sql == rule.match && large.rows > most_times * small[sql].rows;
            if (small[sql].steps > 0 && !finds_more &&
                large.steps > most_times * std::max(small[sql].steps, steps_of_any_query)) {
                steep.try_emplace(sql, rule.file + ": " + with_commas(small[sql].steps) + " then " +
                                           with_commas(large.steps));
            }
        }
    }
    for (const auto& [sql, where] : steep) {
        FAIL_CHECK(where << " steps in\n" << sql);
    }
}

} // namespace

TEST_CASE("every query's steps grow linearly with the days logged", "[rules][slow]") {
    check_growth(Growth::days);
}

TEST_CASE("every query's steps grow linearly with the tables", "[rules][slow]") {
    check_growth(Growth::tables);
}

TEST_CASE("every query's steps grow linearly with the tasks", "[rules][slow]") {
    check_growth(Growth::tasks);
}

} // namespace lostrow::rules
