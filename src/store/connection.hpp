#pragma once

#include "lostrow/store/database.hpp"

namespace lostrow::store {

/// Whether it goes when this connection closes, so that nothing else will ever read it.
bool is_temporary(Database& db);

/// Where another thread can open this case and see just what this connection does. Empty if there is no such place,
/// or if the case is to be read by one thread.
std::string path_for_second_reader(Database& db);

/// Holds and sorts in a fifth of the memory, until `expect_revisits`.
void shrink_cache(Database& db);

} // namespace lostrow::store
