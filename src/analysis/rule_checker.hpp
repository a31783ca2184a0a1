#pragma once

#include "analysis/placing.hpp"
#include "lostrow/analysis/answer.hpp"

namespace lostrow::analysis {

struct RuleResult {
    Check check;
    std::vector<Finding> findings;
    std::vector<std::string> notes;
    std::optional<Problem> failure; ///< Why the rule could not be run.
};

/// Runs rules for one question, on one connection. No rule's result depends on which were run before it.
class RuleChecker {
public:
    /// Keeps the answer's suspect and coverage by reference, and reads nothing else of it.
    RuleChecker(Investigation& investigation, const Answer& answer, const RowClock& clock);

    RuleResult run(const rules::Rule& rule);

private:
    store::Database& db_;
    const Suspect& suspect_;
    const Coverage& coverage_;
    Placer placer_;
    rules::Runner runner_;
};

} // namespace lostrow::analysis
