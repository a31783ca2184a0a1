#pragma once

#include "lostrow/formats/format.hpp"

namespace lostrow::formats::task_export {

/// Each endpoint has secrets under names of its own, and each release adds more. So among an endpoint's settings a text
/// is masked unless its name is known to be harmless.
TextMask make_endpoint_mask();

} // namespace lostrow::formats::task_export
