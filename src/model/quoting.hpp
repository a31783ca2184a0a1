#pragma once

#include "lostrow/model/text.hpp"

namespace lostrow {

/// As SQL writes a name, and CSV a field.
inline std::string double_quoted(std::string_view text) {
    return '"' + replace_all(text, "\"", "\"\"") + '"';
}

} // namespace lostrow
