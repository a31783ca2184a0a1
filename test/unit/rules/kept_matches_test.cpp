#include "rules/kept_matches.hpp"

#include "lostrow/analysis/investigation.hpp"
#include "lostrow/output/json.hpp"
#include "support/catch.hpp"

#include <algorithm>

namespace lostrow::rules {
namespace {

std::string answer_to(analysis::Investigation& investigation, const analysis::Suspect& suspect) {
    return output::answer_json(analysis::why(investigation, suspect)).to_json();
}

Rule rule_matching(const std::string& match) {
    return {.id = "sample", .match = match};
}

} // namespace

TEST_CASE("kept matches change no answer, and every built-in rule's is kept", "[rules]") {
    analysis::Investigation investigation({.inputs = {{.path = "sample_logs"}}});
    const Moment detached{parse_iso_time("2025-03-11T08:07:00").value_or(Stamp{}).local};
    const std::vector<analysis::Suspect> questions = {
        {}, {.at = detached, .table = "ORDERS", .op = Operation::insert}, {.table = "NOWHERE"}};
    std::vector<std::string> live;
    std::ranges::transform(questions, std::back_inserter(live),
                           [&](const analysis::Suspect& suspect) { return answer_to(investigation, suspect); });

    keep_matches(investigation.db(), investigation.rules(), Limits());
    for (const Rule& rule : investigation.rules()) {
        CAPTURE(rule.file);
        CHECK(kept_match(investigation.db(), rule, {}, Limits().sql_steps));
    }
    for (std::size_t i = 0; i < questions.size(); ++i) {
        CHECK(answer_to(investigation, questions[i]) == live[i]);
    }
    investigation.db().execute("DELETE FROM kept_row");
    CHECK(analysis::why(investigation, {}).findings.empty());
}

TEST_CASE("a kept match has the names, types and order of its rows", "[rules]") {
    link::OpenCase opened = link::open_case({});
    const Rule rule =
        rule_matching(R"(SELECT column1 AS "a""b", 0 AS rowid FROM (VALUES (2), ('1'), (1.0), (x'31'), (NULL)))");
    keep_matches(opened.db, {rule_matching("SELECT 7 AS n"), rule}, Limits());
    std::optional<store::Statement> kept = kept_match(opened.db, rule, {}, Limits().sql_steps);
    std::string rows;
    while (kept && kept->step()) {
        rows += std::to_string(static_cast<int>(kept->type(0))) + ":" + kept->string("a\"b") + " ";
    }
    CHECK(rows == "1:2 3:1 2:1.0 4:1 0: ");
}

TEST_CASE("a match is run again where its kept rows could differ", "[rules]") {
    link::OpenCase opened = link::open_case({});
    const std::int64_t steps = Limits().sql_steps;
    const Rule by_table = rule_matching("SELECT :table AS table_name");
    const Rule failing = rule_matching("SELECT abs(column1) FROM (VALUES (1), (-9223372036854775807 - 1))");
    const Rule users = {.id = "mine", .match = "SELECT random()", .from_user = true};
    keep_matches(opened.db, {by_table, failing, users}, Limits());

    CHECK(kept_match(opened.db, by_table, {.at = "2025-03-11T08:07:00"}, steps));
    CHECK_FALSE(kept_match(opened.db, by_table, {.table = "ORDERS"}, steps));
    CHECK_FALSE(kept_match(opened.db, by_table, {}, steps - 1));
    CHECK_FALSE(kept_match(opened.db, failing, {}, steps));
    CHECK_FALSE(kept_match(opened.db, users, {}, steps));
    CHECK(opened.db.integer("SELECT count(*) FROM kept_row") == 1);
}

} // namespace lostrow::rules
