#include "input/unwrapper.hpp"

#include "lostrow/input/cut_mark.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>
#include <utility>

namespace lostrow::input {
namespace {

using Breaks = Wrapping::Breaks;

bool is_one_word(const Piece& piece) {
    return !contains(trim(piece.text), " ");
}

bool fills_width(const Wrapping& wrapping, const Piece& piece) {
    return piece.width == wrapping.width || piece.bytes == wrapping.width;
}

/// A copy from a terminal loses the blanks at the end of each row.
bool lost_its_last_blanks(const Wrapping& wrapping, const Piece& piece, const Piece& next) {
    return wrapping.rules.starts_line != nullptr && !wrapping.rules.is_hand_written && piece.width < wrapping.width &&
           piece.width + 2 >= wrapping.width && !piece.text.ends_with(' ') && !is_space(next.text.front());
}

/// `width` may be a little under the true one. A break swallows the blanks at it: two in a log, many in a table.
bool had_no_room_for(const Wrapping& wrapping, const Piece& piece, const Piece& next) {
    constexpr std::size_t slack = 8;
    const std::string_view text = trim(piece.text);
    const bool is_scrap = is_one_word(next) && std::ranges::none_of(next.text, is_letter); // `|` or `1.0`
    const std::size_t gap = (wrapping.is_proved() || is_scrap) && contains(text, "    ") ? 20 : 2;
    const std::size_t word = characters_in(next.text.substr(0, next.text.find(' ')));
    const bool is_framed_heading = text.starts_with('*') && text.ends_with('*');
    return piece.width + gap + word > wrapping.width && !is_framed_heading &&
           (piece.width <= wrapping.width + slack || is_one_word(piece));
}

bool is_cut_word(const Wrapping& wrapping, const Piece& piece) {
    return fills_width(wrapping, piece) && is_one_word(piece);
}

bool is_broken_between(const Wrapping& wrapping, const Piece& piece, const Piece& next) {
    switch (wrapping.breaks) {
    case Breaks::at_column: // Messages end in dots too.
        return (fills_width(wrapping, piece) || lost_its_last_blanks(wrapping, piece, next)) &&
               (next.text.starts_with('.') || !is_cut_mark(next.text));
    case Breaks::at_blanks:
        return is_cut_word(wrapping, piece) ||
               (!is_space(next.text.front()) && had_no_room_for(wrapping, piece, next) && !is_cut_mark(next.text));
    case Breaks::after_blanks:
        return is_cut_word(wrapping, piece) || (piece.text.ends_with(' ') && had_no_room_for(wrapping, piece, next));
    default: return false;
    }
}

/// How many blanks the break after a piece took away.
std::size_t lost_blanks(const Wrapping& wrapping, const Piece& piece) {
    if (wrapping.breaks == Breaks::at_column) {
        return fills_width(wrapping, piece) ? 0 : wrapping.width - piece.width;
    }
    const std::string_view text = piece.text;
    const bool ends_in_hyphen = text.size() > 1 && text.back() == '-' && is_alphanumeric(text[text.size() - 2]);
    return text.ends_with(' ') || ends_in_hyphen || is_cut_word(wrapping, piece) ? 0 : 1;
}

} // namespace

void LineMap::add(std::int64_t pieces) {
    if (runs_.empty() || runs_.back().pieces != pieces) {
        runs_.push_back({next_line_, next_in_file_, pieces});
    }
    ++next_line_;
    next_in_file_ += pieces;
}

std::int64_t LineMap::in_file(std::int64_t line) const {
    if (line < 1 || line >= next_line_) {
        return line < 1 ? line : next_in_file_ + (line - next_line_);
    }
    const Run& run = *std::prev(std::ranges::upper_bound(runs_, line, {}, &Run::line));
    return run.in_file + ((line - run.line) * run.pieces);
}

std::vector<Piece> pieces_of(std::string_view as_sent, std::string_view stripped) {
    std::vector<Piece> pieces;
    while (!as_sent.empty()) {
        const std::string_view line = take_line(as_sent);
        pieces.push_back({take_line(stripped), characters_in(line), line.size()});
    }
    return pieces;
}

bool continues_line(const Wrapping& wrapping, const Piece& piece, const Piece& next) {
    return !piece.text.empty() && !next.text.empty() && is_broken_between(wrapping, piece, next) &&
           (wrapping.rules.starts_line == nullptr || !wrapping.rules.starts_line(next.text));
}

/// A file that stops being double-spaced was only so by chance, and its blank lines are its own.
bool Unwrapper::is_spacing(const Piece& piece) {
    constexpr int most_unspaced_lines = 12;
    if (!wrapping_.is_double_spaced || unspaced_lines_ > most_unspaced_lines) {
        return false;
    }
    const bool is_spacing = awaits_spacing_ && trim(piece.text).empty();
    unspaced_lines_ += awaits_spacing_ && !is_spacing ? 1 : 0;
    awaits_spacing_ = !is_spacing;
    return is_spacing;
}

std::string_view Unwrapper::mend(std::string_view as_sent, std::string_view stripped) {
    mended_.clear();
    for (const Piece& piece : pieces_of(as_sent, stripped)) {
        is_ended_ = as_sent.ends_with('\n');
        if (is_spacing(piece)) {
            ++held_pieces_;
            is_ended_ = true;
            continue;
        }
        last_.text = std::string_view(held_).substr(last_begin_);
        if (std::ssize(held_) <= max_line_bytes_ && continues_line(wrapping_, last_, piece)) {
            held_.append(lost_blanks(wrapping_, last_), ' ');
        } else if (held_pieces_ > 0) {
            release();
            mended_ += '\n';
        }
        last_begin_ = held_.size();
        last_ = piece;
        held_.append(piece.text);
        ++held_pieces_;
    }
    return mended_;
}

std::string_view Unwrapper::finish() {
    mended_.clear();
    if (held_pieces_ > 0) {
        release();
        mended_.append(is_ended_ ? "\n" : "");
    }
    return mended_;
}

void Unwrapper::release() {
    mended_.append(held_);
    map_.add(std::exchange(held_pieces_, 0));
    held_.clear();
    last_begin_ = 0;
}

} // namespace lostrow::input
