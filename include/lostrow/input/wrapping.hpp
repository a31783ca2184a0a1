#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace lostrow::input {

/// What a format knows of its own lines. Without it, only a break at an exact column can be told from a line's end.
struct LineRules {
    /// Whether the text is how one of the format's lines begins, as the rest of a broken line hardly ever would.
    /// It may be given no more than the line's first 60 characters.
    bool (*starts_line)(std::string_view text) = nullptr;
    /// People write it, and break its lines between words themselves.
    bool is_hand_written = false;

    bool operator==(const LineRules&) const = default;
};

/// How a terminal or a mail program broke a file's lines.
struct Wrapping {
    enum class Breaks : std::uint8_t {
        none,
        at_column,    ///< Even inside a word.
        at_blanks,    ///< The blank is lost.
        after_blanks, ///< The blank stays at the end of the piece, as in flowed mail.
    };

    /// Rows that merely have one length look like pieces too.
    enum class Proof : std::uint8_t { possible, likely, proved };

    Breaks breaks = Breaks::none;
    std::size_t width = 0;
    LineRules rules;
    Proof proof = Proof::possible;
    bool is_double_spaced = false;

    bool is_proved() const { return proof == Proof::proved; }
    bool needs_mending() const { return breaks != Breaks::none || is_double_spaced; }
};

/// Where each line of mended text was in the file. Lines count from 1.
class LineMap {
public:
    /// The next line was made of this many of the file's.
    void add(std::int64_t pieces);
    /// The file's line at which a mended line begins. Lines not yet added are taken to be whole.
    std::int64_t in_file(std::int64_t line) const;

private:
    /// Lines that each have the same number of pieces.
    struct Run {
        std::int64_t line = 0;
        std::int64_t in_file = 0;
        std::int64_t pieces = 0;
    };

    std::vector<Run> runs_;
    std::int64_t next_line_ = 1;
    std::int64_t next_in_file_ = 1;
};

} // namespace lostrow::input
