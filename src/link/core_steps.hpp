#pragma once

#include "lostrow/link/step.hpp"

/// The steps that serve every product.
namespace lostrow::link {

void link_overlaps(const StepInput& input);
void link_repeated_rows(const StepInput& input);
void link_zones(const StepInput& input);
void link_events(const StepInput& input);
void link_cuts(const StepInput& input);
namespace configuration {
void alias_changed_names(const StepInput& input);
void compare_definitions(const StepInput& input);
} // namespace configuration

} // namespace lostrow::link
