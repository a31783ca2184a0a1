#pragma once

#include "lostrow/store/database.hpp"

namespace lostrow::analysis::sight {

/// A file of which something was dropped.
struct LostPart {
    std::int64_t source_id = 0;
    std::string format; ///< Empty if nothing of it could be read, so that it could be anything.
    std::string product;
    bool is_log = false;
    std::vector<std::string> views; ///< Those through which rules read its kind of file.
    std::string sentence;
};

std::vector<LostPart> lost_parts(store::Database& db);

} // namespace lostrow::analysis::sight
