#pragma once

#include <string_view>

namespace lostrow {

/// Generated. The zone's TZif file, as the building system had it; empty if there is no such zone.
std::string_view built_in_zone(std::string_view name);

} // namespace lostrow
