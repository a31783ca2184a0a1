#pragma once

#include <string_view>

namespace lostrow::input {

/// Whether a line is what a person or a pager leaves where lines were left out:
///   . . .      [...]      <snip>      --- 40 lines omitted ---      ...skipping one line
bool is_cut_mark(std::string_view line);

} // namespace lostrow::input
