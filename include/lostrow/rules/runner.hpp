#pragma once

#include "lostrow/rules/rule.hpp"
#include "lostrow/store/clocks.hpp"

#include <set>

namespace lostrow::rules {

/// One cell of a query's row, kept for a sentence.
struct Cell {
    std::string column;
    store::ValueType type = store::ValueType::null;
    std::string text;
    bool is_own_words = false; ///< From the catalog, not from an input: it is neither shortened nor quoted.
};
using Cells = std::vector<Cell>;

/// One row of a rule's match. Valid only during the call that passes it.
class Episode {
public:
    virtual ~Episode() = default;

    const Verdict* verdict = nullptr;
    Timing timing = Timing::interval;
    std::string_view variant;
    std::string_view fold;
    std::string_view product;
    std::string_view task;
    std::string_view table;
    std::vector<std::string> other_tables;
    Interval when;
    bool is_from_log = false; ///< Its times are on a log's clock, not an export's.
    bool recalled = false;
    std::int64_t count = 1;
    std::vector<std::int64_t> sums;    ///< In the order of the rule's.
    std::optional<LossStage> loses_at; ///< The match's own, or else the verdict's.
    Skips skips = Skips::nothing;
    std::string cause;               ///< Of the match's error, or else the verdict's.
    bool is_on_source_clock = false; ///< Its times are those of commits, so no lag applies to them.

    /// These two cost more, so they are asked for only where they are used.
    virtual Cells cells() const = 0;
    virtual std::vector<Evidence> evidence() const = 0;
};

/// What `:table`, `:op`, `:key` and `:at` stand for; empty is NULL.
struct Parameters {
    std::string table;
    std::string op;
    std::string key;
    std::string at;
};

/// Runs rules against one case.
class Runner {
public:
    Runner(store::Database& db, const catalog::Catalog& catalog, const store::Clocks& clocks, const Limits& limits,
           Parameters parameters);

    /// Passes each episode to `use`, and says how the check ended. Throws Error, naming the rule's file, if a query
    /// fails.
    Check run(const Rule& rule, const std::function<void(const Episode&)>& use);

    struct File {
        std::int64_t source_id = 0;
        bool is_log = false;
        bool is_binary = false;
        std::string product;
    };

private:
    class Match;

    store::Statement prepare(std::string_view sql);
    bool holds(const Caveat& caveat, std::string& reason);
    Check settle(const Rule& rule, const std::function<void(const Episode&)>& use);

    store::Database& db_;
    const catalog::Catalog& catalog_;
    const store::Clocks& clocks_;
    std::int64_t max_steps_;
    Parameters parameters_;
    bool has_kept_matches_;
    std::map<std::string, File, std::less<>> files_;
    std::set<std::string> products_;
    std::set<std::string> formats_;
    std::set<std::string> excerpted_formats_; ///< Of search results, which leave out the lines between their hits.
};

/// Fills in a finding's sentences, values and quotations, from its first episode and its totals.
void put_into_words(const Rule& rule, const Verdict& verdict, const Cells& first, const std::vector<std::int64_t>& sums,
                    Finding& finding);

} // namespace lostrow::rules
