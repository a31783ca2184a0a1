#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Text helpers. Case and character classes are ASCII's, so no result depends on the host's locale.
namespace lostrow {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_alphanumeric(char c) {
    return is_digit(c) || is_letter(c);
}
constexpr bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr char to_lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
}

constexpr std::string_view trim_left(std::string_view text) {
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    return text;
}
constexpr std::string_view trim_right(std::string_view text) {
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}
constexpr std::string_view trim(std::string_view text) {
    return trim_right(trim_left(text));
}
constexpr bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// Removes the first line from `lines`, and returns it without its end.
constexpr std::string_view take_line(std::string_view& lines) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(line.size() < lines.size() ? line.size() + 1 : line.size());
    return line;
}

/// Whether a byte of UTF-8 is the first of its character.
constexpr bool starts_character(char c) {
    return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U;
}
std::size_t characters_in(std::string_view text);
/// The length of the well-formed UTF-8 character of two or more bytes that `text` starts with; otherwise 0.
std::size_t utf8_length(std::string_view text);
bool is_utf8(std::string_view bytes);
bool is_ascii(std::string_view bytes);

std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
bool starts_with_ignoring_case(std::string_view text, std::string_view prefix);
/// The position of `part`, or `npos`.
std::size_t find_ignoring_case(std::string_view text, std::string_view part, std::size_t from = 0);

/// Keeps empty fields: "a,,b" gives three.
std::vector<std::string_view> split(std::string_view text, char separator);
std::vector<std::string_view> split_words(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// Each run of white space, line breaks included, becomes one blank.
std::string collapse_spaces(std::string_view text);
/// At most `max_bytes` and then "...", never cutting inside a UTF-8 character.
std::string shorten(std::string_view text, std::size_t max_bytes);

/// The whole text as an integer, or nothing: no blanks, no separators, no overflow.
std::optional<std::int64_t> parse_integer(std::string_view text, int base = 10);
/// `1,200`.
std::string with_commas(std::int64_t number);
/// `1 file`, `2 files`.
std::string counted(std::int64_t number, std::string_view singular);

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);

/// `*` and `?`, ignoring case.
bool glob_matches(std::string_view pattern, std::string_view text);
/// Whether an option's `GLOB=` is about this file: its whole name, or the end of its path. An empty one is about all.
bool glob_names_file(std::string_view glob, std::string_view file);
/// Of options with a `glob`, the last that names the file, or else the last with none. Null if there is neither.
template <class Option>
const Option* option_for_file(const std::vector<Option>& options, std::string_view file) {
    const Option* chosen = nullptr;
    for (const Option& one : options) {
        if (glob_names_file(one.glob, file) && (!one.glob.empty() || chosen == nullptr || chosen->glob.empty())) {
            chosen = &one;
        }
    }
    return chosen;
}
/// The candidate that `typed` is most likely a slip for, if any is close.
std::optional<std::string> closest(std::string_view typed, const std::vector<std::string>& candidates);

} // namespace lostrow
