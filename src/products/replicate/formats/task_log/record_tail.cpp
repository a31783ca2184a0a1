#include "products/replicate/formats/task_log/record_tail.hpp"

#include "lostrow/model/text.hpp"

#include <algorithm>

namespace lostrow::formats::replicate {
namespace {

/// Where `(name.c:123` starts if the text ends so, or `npos`.
std::size_t open_location(std::string_view text) {
    std::size_t at = text.size();
    while (at > 0 && is_digit(text[at - 1])) {
        --at;
    }
    const std::string_view name = text.substr(0, at);
    if (!name.ends_with(".c:") && !name.ends_with(".cpp:") && !name.ends_with(".h:") && !name.ends_with(".java:")) {
        return std::string_view::npos;
    }
    const auto stop = std::find_if(name.rbegin(), name.rend(), [](char c) { return c == '(' || c == ' '; });
    const bool is_a_name = stop != name.rend() && *stop == '(' && stop - name.rbegin() < 79;
    return is_a_name ? static_cast<std::size_t>(name.rend() - stop) - 1 : std::string_view::npos;
}

bool is_code(std::string_view text) {
    return text == "-1" || ((text.size() == 6 || text.size() == 7) && std::ranges::all_of(text, is_digit));
}

/// Then a number in brackets is a row's.
bool is_quoted(std::string_view text, std::size_t at) {
    return std::count(text.begin(), text.begin() + at, '\'') % 2 == 1 && contains(text.substr(at), "'");
}

} // namespace

bool ends_with_location(std::string_view text) {
    text = trim_right(text);
    return text.ends_with(')') && open_location(text.substr(0, text.size() - 1)) != std::string_view::npos;
}

std::string_view without_location(std::string_view text) {
    const std::size_t start = open_location(text.substr(0, text.size() - (text.ends_with(')') ? 1 : 0)));
    return trim_right(text.substr(0, start));
}

std::string_view take_code(std::string_view& text, bool anywhere) {
    if (anywhere ? !contains(text, "]") : !text.ends_with(']')) {
        return {};
    }
    for (std::size_t close = text.rfind(']'); close != std::string_view::npos && close > 0;
         close = anywhere ? text.rfind(']', close - 1) : std::string_view::npos) {
        const std::size_t from = close > 8 ? close - 8 : 0;
        const std::size_t open = text.substr(from, close - from).rfind('[');
        const std::string_view code = text.substr(from + open + 1, close - from - open - 1);
        if (open == std::string_view::npos || !is_code(code) || (close + 1 < text.size() && is_quoted(text, close))) {
            continue;
        }
        if (close + 1 == text.size()) {
            text = trim_right(text.substr(0, from + open));
        }
        return code;
    }
    return {};
}

} // namespace lostrow::formats::replicate
