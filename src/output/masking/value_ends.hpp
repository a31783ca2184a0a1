#pragma once

#include <string_view>

/// Where a value ends in log text that escapes nothing. In doubt the end is the later one, so that more is masked.
/// Each `text` runs to the end of its message.
namespace lostrow::output::masking {

/// Then the true end of a value may be in the part that is gone.
inline bool is_shortened(std::string_view text) {
    return text.ends_with("...");
}

/// `text` starts with the opening quote.
std::size_t closing_quote(std::string_view text);
/// `text` starts inside a literal of SQL. A statement in quotes owns the last quote itself.
std::size_t literal_end(std::string_view text, bool statement_is_quoted);
/// `text` starts after the opening bracket.
std::size_t list_end(std::string_view text);
/// Of an application's own error, which runs to the vendor's next line.
std::size_t free_text_end(std::string_view text);

} // namespace lostrow::output::masking
