#include "lostrow/input/cut_mark.hpp"

#include "lostrow/model/text.hpp"

#include <algorithm>
#include <array>

namespace lostrow::input {

bool is_cut_mark(std::string_view line) {
    constexpr std::size_t longest = 60;
    line = trim(line);
    if (line.empty() || line.size() > longest || is_letter(line.front())) {
        return false;
    }
    const std::string dotted = lower(replace_all(line, "\u2026", "..."));
    if (dotted.find_first_not_of(".[](){}<>-*~ ") == std::string::npos) {
        return std::ranges::count(dotted, '.') >= 2;
    }
    std::string letters = dotted;
    std::erase_if(letters, [](char c) { return !is_letter(c); });
    std::string_view verb = letters;
    for (const std::string_view subject : {"log", "lines"}) {
        verb.remove_prefix(verb.starts_with(subject) ? subject.size() : 0);
    }
    static constexpr std::array<std::string_view, 7> verbs = {"snip",    "snipped", "cut",      "omitted",
                                                              "removed", "skipped", "truncated"};
    // `300 lines omitted` is a mark, and `3 skipped` may be a count.
    const bool is_set_off = !is_digit(line.front()) || letters.starts_with("lines");
    return (is_set_off && std::ranges::count(verbs, verb) > 0) || dotted.starts_with("...skipping");
}

} // namespace lostrow::input
