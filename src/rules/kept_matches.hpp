#pragma once

#include "lostrow/rules/runner.hpp"

#include <array>

/// A large case keeps the rows that each rule's match gives with no question put, until it is linked again. Placing
/// and folding them is all that is left to a question.
namespace lostrow::rules {

/// Each parameter's name in SQL, and its value.
std::array<std::pair<const char*, std::string_view>, 4> named_values(const Parameters& parameters);

/// Keeps the rows of each built-in rule that is for the case's products. One that fails is left to fail when it is
/// asked.
void keep_matches(store::Database& db, const std::vector<Rule>& rules, const Limits& limits);

/// Whether questions would gain much, and storing the case would take little longer.
bool is_worth_keeping_matches(store::Database& db);

/// A query with the same columns and rows as the rule's match, if the case has them. It does not if the match names a
/// parameter that is set, or might run past `max_steps`.
std::optional<store::Statement> kept_match(store::Database& db, const Rule& rule, const Parameters& parameters,
                                           std::int64_t max_steps);

} // namespace lostrow::rules
