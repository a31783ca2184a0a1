#pragma once

#include <future>

namespace lostrow::analysis {

/// Reads the built-in errors and rules on another thread, so that they are ready by the time that a case is open.
/// It does nothing if `threads` is 1.
std::future<void> preload_built_in_data(int threads);

} // namespace lostrow::analysis
