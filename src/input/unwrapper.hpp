#pragma once

#include "lostrow/input/wrapping.hpp"

#include <string>

namespace lostrow::input {

/// One line of a file that may be only a piece of a line. Mail quoting takes up width, but is no part of the text.
struct Piece {
    std::string_view text;
    std::size_t width = 0; ///< In characters, with any prefix.
    std::size_t bytes = 0; ///< The same in bytes, which is what `fold` counts.
};

/// `as_sent` and `stripped` are the same lines, before and after their prefixes were taken off.
std::vector<Piece> pieces_of(std::string_view as_sent, std::string_view stripped);

/// Whether `next` is the rest of the line that `piece` is in.
bool continues_line(const Wrapping& wrapping, const Piece& piece, const Piece& next);

/// What the start of a file shows to have been done to it.
Wrapping find_wrapping(std::string_view as_sent, std::string_view stripped, const LineRules& rules);

/// Joins pieces into lines, and drops the blank lines of a double-spaced file.
class Unwrapper {
public:
    /// A line stops growing past `max_line_bytes`, so that its reader can refuse it.
    Unwrapper(const Wrapping& wrapping, std::int64_t max_line_bytes, LineMap& map)
        : wrapping_(wrapping), max_line_bytes_(max_line_bytes), map_(map) {}

    /// Takes whole lines, and holds the last back. Both results are valid until the next call.
    std::string_view mend(std::string_view as_sent, std::string_view stripped);
    std::string_view finish();

private:
    bool is_spacing(const Piece& piece);
    void release();

    Wrapping wrapping_;
    std::int64_t max_line_bytes_;
    LineMap& map_;

    std::string held_;
    std::int64_t held_pieces_ = 0;
    std::size_t last_begin_ = 0; ///< Of the last piece, in `held_`.
    Piece last_;
    bool is_ended_ = true;
    bool awaits_spacing_ = false;
    int unspaced_lines_ = 0;
    std::string mended_;
};

} // namespace lostrow::input
