#include "output/masking/value_ends.hpp"

#include "lostrow/model/text.hpp"
#include "output/masking/safe_words.hpp"
#include "output/masking/shapes.hpp"

#include <algorithm>

namespace lostrow::output::masking {
namespace {

/// The next quote after the one at `close`, if it closes something too. Then the first was an apostrophe:
///   'at the Smiths', second floor'
std::size_t stray_quote_after(std::string_view text, std::size_t close) {
    for (std::size_t at = text.find(text[close], close + 1); at != std::string_view::npos;
         at = text.find(text[close], at + 1)) {
        const char previous = text[at - 1];
        const char next = at + 1 < text.size() ? text[at + 1] : ' ';
        if (is_word_byte(previous) && previous != 'N' && is_word_byte(next)) {
            continue; // can't
        }
        const std::string_view lead = trim_right(text.substr(0, at));
        const bool opens = contains("([{<=,|", lead.substr(lead.size() - 1)) || is_word_byte(next) ||
                           next == text[close] || (is_space(previous) && !contains(" ),", {&next, 1}));
        return opens ? std::string_view::npos : at;
    }
    return std::string_view::npos;
}

} // namespace

/// A quote that is doubled, escaped or followed by a letter is inside the text. With none, the text runs to the
/// end.
std::size_t closing_quote(std::string_view text) {
    const char quote = text.front();
    for (std::size_t i = 1; i < text.size(); ++i) {
        const char next = i + 1 < text.size() ? text[i + 1] : ' ';
        if ((text[i] == quote || text[i] == '\\' || text[i] == '~') && next == quote) {
            ++i;
        } else if (text[i] == quote && !is_word_byte(next) && stray_quote_after(text, i) == std::string_view::npos) {
            return i;
        }
    }
    return text.size();
}

std::size_t literal_end(std::string_view text, bool statement_is_quoted) {
    std::size_t end = 0;
    while ((end = text.find('\'', end)) != std::string_view::npos) {
        if (shapes().sql_literal_end.at(text.substr(end)) > 0) {
            const std::size_t stray = stray_quote_after(text, end);
            if (stray == std::string_view::npos || (statement_is_quoted && stray == text.rfind('\''))) {
                break;
            }
            end = stray;
            continue;
        }
        // A doubled quote is an escape, unless its second half closes a quotation of the whole statement.
        const bool doubled = text.substr(end).starts_with("''");
        if (doubled && trim(text.substr(end + 2)).empty()) {
            break;
        }
        end += doubled ? 2 : 1;
    }
    return std::min(end, text.size());
}

/// Drivers quote nothing in a list. It ends at a bracket that ends a phrase, unless one that has no partner
/// follows and ends the driver's sentence.
std::size_t list_end(std::string_view text) {
    std::size_t end = std::string_view::npos;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
        if (text[at] != ')') {
            continue;
        }
        if (shapes().sure_list_end.at(text.substr(at)) > 0 && (depth < 0 || end == std::string_view::npos)) {
            return at;
        }
        const bool ends_phrase = at + 1 == text.size() || !is_word_byte(text[at + 1]);
        if (depth < 0 && ends_phrase) {
            end = end == std::string_view::npos || shapes().list_end.at(text.substr(at)) > 0 ? at : end;
            depth = 0;
        }
    }
    return is_shortened(text) ? text.size() : std::min(end, text.size());
}

std::size_t free_text_end(std::string_view text) {
    std::size_t end = std::min(text.find('\n'), text.size());
    while (end < text.size() && shapes().after_free_text.at(text.substr(end)) == 0) {
        end = std::min(text.find('\n', end + 1), text.size());
    }
    return end;
}

} // namespace lostrow::output::masking
