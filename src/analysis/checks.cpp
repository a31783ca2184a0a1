#include "analysis/checks.hpp"

#include "analysis/casework/question.hpp"
#include "analysis/rule_checker.hpp"
#include "analysis/sight/sight.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "lostrow/store/case_file.hpp"
#include "store/connection.hpp"

#include <algorithm>
#include <future>
#include <mutex>

namespace lostrow::analysis {
namespace {

/// Where none of them applies, the words are those of a product that the case has.
void merge(std::vector<Check>& checks, Check check, bool is_of_own_product) {
    if (checks.empty() || checks.back().rule != check.rule) {
        checks.push_back(std::move(check));
        return;
    }
    Check& held = checks.back();
    // Of the rules that share an id, one is enough to place it in lists.
    held.list_order = check.list_order = held.list_order ? held.list_order : check.list_order;
    held.records = check.records = std::max(held.records, check.records);
    if (check.outcome < held.outcome || (held.outcome == Outcome::not_applicable && is_of_own_product)) {
        held = std::move(check);
    } else if (check.outcome == held.outcome) {
        held.requests.insert(held.requests.end(), check.requests.begin(), check.requests.end());
    }
}

/// Fewer events than this are through the rules before a second thread is ready.
constexpr std::int64_t events_worth_a_second_thread = 20'000;
/// So many do not fit even the larger cache, which then saves no reading.
constexpr std::int64_t events_past_the_cache = 200'000;

/// Hands out the rules from both ends of their list, each once.
class RuleQueue {
public:
    explicit RuleQueue(std::size_t size) : end_(size) {}

    std::optional<std::size_t> first() {
        const std::scoped_lock lock(mutex_);
        return begin_ < end_ ? std::optional(begin_++) : std::nullopt;
    }
    std::optional<std::size_t> last() {
        const std::scoped_lock lock(mutex_);
        return begin_ < end_ ? std::optional(--end_) : std::nullopt;
    }

private:
    std::mutex mutex_;
    std::size_t begin_ = 0;
    std::size_t end_;
};

using RuleResults = std::vector<std::optional<RuleResult>>;

/// Works through the rules from the end, on a connection of its own. What it leaves, for any reason, is run again by
/// the first thread, which then meets and reports the same fault.
void help_with_rules(const link::CaseRequest& request, const std::vector<rules::Rule>& rules, const Answer& answer,
                     const RowClock& clock, RuleQueue& queue, RuleResults& results) {
    try {
        Investigation own(request);
        store::shrink_cache(own.db());
        RuleChecker checker(own, answer, clock);
        while (const std::optional<std::size_t> index = queue.last()) {
            results[*index] = checker.run(rules[*index]);
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    }
}

} // namespace

RowClock run_checks(Investigation& investigation, const std::vector<rules::Rule>& rules, Answer& answer) {
    store::Database& db = investigation.db();
    RowClock clock(investigation, answer.coverage);
    if (names_a_time(answer.suspect)) {
        clock.read_tasks(); // Once for both threads.
    }
    RuleQueue queue(rules.size());
    RuleResults results(rules.size());
    const std::int64_t events = db.integer("SELECT max(seq) FROM event_row").value_or(0);
    const std::string path = events >= events_worth_a_second_thread ? store::path_for_second_reader(db) : "";
    if (!path.empty() || events >= events_past_the_cache) {
        store::shrink_cache(db); // Each connection, and each sort of a rule's, takes that much memory.
    }
    std::future<void> helping;
    if (!path.empty()) {
        const link::CaseRequest request{.case_file = path, .options = {.limits = investigation.limits(), .threads = 1}};
        helping = std::async(std::launch::async,
                             [&, request] { help_with_rules(request, rules, answer, clock, queue, results); });
    }
    RuleChecker checker(investigation, answer, clock);
    const sight::Sight sight(investigation, answer.suspect, answer.coverage, clock);
    while (const std::optional<std::size_t> index = queue.first()) {
        results[*index] = checker.run(rules[*index]);
    }
    if (helping.valid()) {
        helping.get();
    }
    store::expect_revisits(db);

    const std::vector<std::string> products = db.texts("SELECT DISTINCT product FROM source");
    for (std::size_t i = 0; i < rules.size(); ++i) {
        std::optional<RuleResult>& done = results[i];
        RuleResult result = done ? std::move(*done) : checker.run(rules[i]);
        std::ranges::move(result.findings, std::back_inserter(answer.findings));
        std::ranges::move(result.notes, std::back_inserter(answer.notes));
        if (result.failure) {
            answer.failed_rules.push_back(*result.failure);
        } else {
            sight.judge(rules[i], result.check);
        }
        merge(answer.checks, std::move(result.check),
              std::ranges::find_first_of(rules[i].products, products) != rules[i].products.end());
    }
    return clock;
}

} // namespace lostrow::analysis
