#pragma once

#include "analysis/time/row_clock.hpp"
#include "lostrow/analysis/answer.hpp"
#include "lostrow/rules/rule.hpp"

namespace lostrow::analysis {

/// Runs the rules, and fills in the answer's findings (not yet ranked) and checks. Its suspect and coverage are read.
/// Returns the clock that placed the episodes, so that it need not be read again.
RowClock run_checks(Investigation& investigation, const std::vector<rules::Rule>& rules, Answer& answer);

} // namespace lostrow::analysis
