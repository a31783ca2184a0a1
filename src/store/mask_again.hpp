#pragma once

#include "lostrow/store/database.hpp"

namespace lostrow::store {

/// Masks the secrets that the build which stored the case did not know. Call `reclassify` after it.
void mask_again(Database& db);

} // namespace lostrow::store
