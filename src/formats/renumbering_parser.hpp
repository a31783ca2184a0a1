#pragma once

#include "lostrow/formats/format.hpp"

namespace lostrow::formats {

/// Gives what `parser` reads from mended text the line numbers of the file. A joined line stands at its first piece's
/// number and the others are left empty, so every line of the file is still in one record.
std::unique_ptr<Parser> renumbering_parser(std::unique_ptr<Parser> parser, const input::LineMap& map);

} // namespace lostrow::formats
