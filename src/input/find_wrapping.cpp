#include "input/unwrapper.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace lostrow::input {
namespace {

using Proof = Wrapping::Proof;
using Pieces = std::span<const Piece>;

constexpr std::size_t narrowest_wrap = 60;
constexpr std::size_t widest_mail = 132;
constexpr std::size_t widest_terminal = 260;

bool is_blank_piece(const Piece& piece) {
    return trim(piece.text).empty();
}

bool is_dashes(std::string_view text) {
    return contains(text, "-") && text.find_first_not_of("-+ ") == std::string_view::npos;
}

/// A greeting and a signature need not be spaced like the text between them.
bool is_double_spaced(Pieces pieces) {
    constexpr std::size_t most_other_lines = 6;
    std::size_t lines = 0;
    std::size_t run = 0;
    std::size_t longest_run = 0;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (!is_blank_piece(pieces[i])) {
            ++lines;
            run = i + 1 == pieces.size() || is_blank_piece(pieces[i + 1]) ? run + 1 : 0;
            longest_run = std::max(longest_run, run);
        }
    }
    return longest_run >= 3 && lines - longest_run <= std::min(most_other_lines, longest_run / 4);
}

/// Without the prose above and below, which a mail program may have left unwrapped.
Pieces own_lines(Pieces pieces, const LineRules& rules) {
    if (rules.starts_line == nullptr) {
        return pieces;
    }
    const auto is_own = [&](const Piece& piece) { return !is_blank_piece(piece) && rules.starts_line(piece.text); };
    const auto first = std::ranges::find_if(pieces, is_own);
    const auto last = std::find_if(pieces.rbegin(), std::make_reverse_iterator(first), is_own).base();
    return {first, std::find_if(last, pieces.end(), is_blank_piece)};
}

/// Mail programs leave a word that is wider than their lines whole.
std::size_t widest(Pieces pieces, bool counts_single_words) {
    std::size_t width = 0;
    for (const Piece& piece : pieces) {
        width = counts_single_words || contains(trim(piece.text), " ") ? std::max(width, piece.width) : width;
    }
    return width;
}

/// The breaks that one way of wrapping would explain. A message that is merely repeated counts as one shape.
struct Evidence {
    std::set<std::string> full_shapes; ///< Of pieces that are exactly as wide as the widest.
    std::set<std::string> short_shapes;
    std::size_t breaks = 0;
    std::size_t inside_words = 0;
    std::size_t inside_rules = 0; ///< Of dashes, under a heading.
    std::size_t after_blanks = 0;
    std::size_t before_blanks = 0; ///< And not after one. Only a column can fall there.

    std::size_t shapes() const { return full_shapes.size() + short_shapes.size(); }
};

Evidence evidence_for(const Wrapping& wrapping, Pieces pieces) {
    Evidence evidence;
    for (std::size_t i = 0; i + 1 < pieces.size(); ++i) {
        const Piece& piece = pieces[i];
        // People fill their comments to a width themselves.
        const bool is_comment =
            wrapping.rules.is_hand_written && (contains(piece.text, "--") || contains(piece.text, "/*"));
        if (is_comment || !continues_line(wrapping, piece, pieces[i + 1])) {
            continue;
        }
        std::string shape(piece.text);
        std::ranges::replace_if(shape, is_digit, '9');
        (piece.width == wrapping.width ? evidence.full_shapes : evidence.short_shapes).insert(std::move(shape));
        ++evidence.breaks;
        const std::string_view next = pieces[i + 1].text;
        evidence.inside_words +=
            contains(" ,;&", piece.text.substr(piece.text.size() - 1)) || is_space(next[0]) ? 0 : 1;
        evidence.inside_rules += is_dashes(piece.text) && is_dashes(next) ? 1 : 0;
        evidence.before_blanks += next.starts_with(' ') && !piece.text.ends_with(' ') ? 1 : 0;
        evidence.after_blanks += piece.text.ends_with(' ') ? 1 : 0;
    }
    return evidence;
}

/// Lines that begin as none of the format's does, and have a line above them.
std::size_t strays_in(Pieces pieces, const LineRules& rules) {
    std::size_t strays = 0;
    for (std::size_t i = 1; i < pieces.size(); ++i) {
        const std::string_view text = pieces[i].text;
        strays += !is_blank_piece(pieces[i - 1]) && !text.empty() && !is_space(text[0]) && !rules.starts_line(text);
    }
    return strays;
}

bool is_usual_terminal(std::size_t width) {
    return width == 80 || width == 100 || width == 120 || width == 132;
}

/// Among breaks at blanks, a few fall exactly at the width by chance.
bool favours_column(std::size_t width, const Evidence& of_cut, const Evidence& of_words) {
    const std::size_t exact = of_cut.full_shapes.size();
    const std::size_t too_short = of_words.shapes() - std::min(of_words.shapes(), of_cut.shapes());
    if (of_cut.inside_words + of_cut.before_blanks == 0 && of_words.after_blanks > 0 &&
        of_words.after_blanks == of_words.breaks) {
        return false;
    }
    if (is_usual_terminal(width) || width > widest_mail) {
        return exact > too_short + (width > widest_mail ? 1 : 0);
    }
    // So do all the rows of a table, but no break in them is next to a blank.
    return of_cut.inside_words < of_cut.breaks && exact >= 3 + (4 * too_short);
}

/// The longest line of any file has no room left, so a break or two prove nothing.
Proof proof_of_word_wrap(std::size_t width, const Evidence& evidence, std::size_t strays) {
    const bool is_mail_width = width <= 80;
    const std::size_t enough = evidence.breaks * 2 >= strays ? (is_mail_width ? 3 : 4) : (is_mail_width ? 5 : 8);
    return evidence.shapes() >= enough ? Proof::proved : Proof::possible;
}

Wrapping find_breaks(Pieces pieces, const LineRules& rules) {
    Wrapping cut = {Wrapping::Breaks::at_column, widest(pieces, true), rules};
    const bool may_be_cut = cut.width >= narrowest_wrap && cut.width <= widest_terminal;
    const Evidence of_cut = may_be_cut ? evidence_for(cut, pieces) : Evidence{};
    if (rules.starts_line == nullptr) {
        const bool is_likely = is_usual_terminal(cut.width) && of_cut.shapes() >= 2;
        cut.proof = of_cut.inside_rules > 0 ? Proof::proved : is_likely ? Proof::likely : Proof::possible;
        return of_cut.breaks >= (is_usual_terminal(cut.width) ? 1 : 3) ? cut : Wrapping{};
    }
    if (rules.is_hand_written) {
        cut.proof = of_cut.inside_words >= (is_usual_terminal(cut.width) ? 2 : 4) ? Proof::proved : Proof::possible;
        return of_cut.inside_words > 0 ? cut : Wrapping{};
    }

    Wrapping worded = {Wrapping::Breaks::at_blanks, widest(pieces, false), rules};
    const bool may_be_worded = worded.width >= narrowest_wrap && worded.width <= widest_mail;
    const Evidence of_words = may_be_worded ? evidence_for(worded, pieces) : Evidence{};
    if (favours_column(cut.width, of_cut, of_words)) {
        const bool is_proved = of_cut.full_shapes.size() >= 2 || of_cut.breaks >= strays_in(pieces, rules);
        cut.proof = is_proved ? Proof::proved : Proof::possible;
        return cut;
    }
    if (of_words.breaks == 0) {
        return {};
    }
    worded.proof = proof_of_word_wrap(worded.width, of_words, strays_in(pieces, rules));
    worded.breaks = of_words.after_blanks * 3 >= of_words.breaks * 2 ? Wrapping::Breaks::after_blanks : worded.breaks;
    return worded;
}

} // namespace

Wrapping find_wrapping(std::string_view as_sent, std::string_view stripped, const LineRules& rules) {
    std::vector<Piece> pieces = pieces_of(as_sent, stripped);
    const bool is_spaced = is_double_spaced(pieces);
    if (is_spaced) {
        bool is_spacing = true;
        std::erase_if(pieces, [&](const Piece& piece) { return is_spacing = !is_spacing && is_blank_piece(piece); });
    }
    Wrapping wrapping = find_breaks(own_lines(pieces, rules), rules);
    wrapping.is_double_spaced = is_spaced;
    return wrapping;
}

} // namespace lostrow::input
