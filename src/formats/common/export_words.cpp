#include "formats/common/export_layout.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>
#include <array>

namespace lostrow::formats::exports {
namespace {

/// `NVL(a.SQL_REDO,' ')` gives `SQL_REDO`.
std::string_view bare_heading(std::string_view text) {
    constexpr std::array<std::string_view, 9> wrappers = {"NVL(",   "TO_CHAR(",  "RAWTOHEX(", "SUBSTR(", "TRIM(",
                                                          "RTRIM(", "COALESCE(", "ISNULL(",   "IFNULL("};
    for (bool unwrapped = true; unwrapped;) {
        unwrapped = false;
        for (const std::string_view wrapper : wrappers) {
            if (starts_with_ignoring_case(text, wrapper)) {
                text.remove_prefix(wrapper.size());
                text = trim(text.substr(0, text.find_first_of(",)")));
                unwrapped = true;
            }
        }
    }
    if (const std::size_t dot = text.rfind('.'); dot < text.size() - 1 && text.find_first_of(" |(") == text.npos) {
        text.remove_prefix(dot + 1);
    }
    const std::size_t first = text.find_first_not_of("\"'`[");
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of("\"'`]") + 1 - first);
}

void restore_cut_name(std::string& name, const ExportColumns& columns, const ExportSchema& schema) {
    constexpr std::size_t shortest = 3;
    if (name.size() < shortest || std::ranges::count(schema.columns, name) > 0) {
        return;
    }
    for (const std::string_view known : schema.columns) {
        if (known.starts_with(name) && !columns.has(known)) {
            name = known;
            return;
        }
    }
}

bool is_count_phrase(std::string_view text) {
    const std::vector<std::string_view> words = split_words(text);
    return words.size() >= 2 && words.size() <= 6 && !contains(text, "  ") && parse_integer(words[0]) &&
           text.find_first_of("0123456789,;|\t\"", words[0].size()) == text.npos;
}

} // namespace

ExportColumns name_columns(const std::vector<Heading>& headings, const ExportSchema& schema) {
    ExportColumns columns;
    for (const Heading& heading : headings) {
        columns.written.emplace_back(bare_heading(trim(heading.text)));
        columns.names.push_back(replace_all(upper(columns.written.back()), " ", "_"));
    }
    for (std::size_t i = 0; i < headings.size(); ++i) {
        if (headings[i].may_be_cut) {
            restore_cut_name(columns.names[i], columns, schema);
        }
    }
    return columns;
}

bool is_free_text(const ExportSchema& schema, std::string_view column) {
    return std::ranges::count(schema.free_text, column) > 0;
}

std::optional<std::size_t> overflow_column(const ExportColumns& columns, const ExportSchema& schema) {
    for (const std::string_view name : schema.free_text) {
        if (const auto index = columns.index(name)) {
            return index;
        }
    }
    return std::nullopt;
}

std::vector<std::string_view> split_into(std::string_view text, char separator, std::size_t count,
                                         std::optional<std::size_t> overflow) {
    std::vector<std::string_view> pieces = split(text, separator);
    if (pieces.size() > count && overflow) {
        const auto first = pieces.begin() + static_cast<std::ptrdiff_t>(*overflow);
        const auto last = first + static_cast<std::ptrdiff_t>(pieces.size() - count);
        *first = {first->begin(), last->end()};
        pieces.erase(first + 1, last + 1);
    }
    return pieces;
}

std::optional<std::string> bare_cell(std::string_view text) {
    text = trim(text);
    if (text.empty() || text == "NULL" || text == "(null)" || text == "[NULL]" || text == "<null>" || text == "\\N") {
        return std::nullopt;
    }
    return std::string(text);
}

std::optional<std::string_view> after_prompt(std::string_view line) {
    constexpr std::size_t longest = 48;
    const std::size_t mark = line.substr(0, longest).find_first_of(">#");
    if (mark == line.npos || mark == 0 || (mark + 1 < line.size() && line[mark + 1] != ' ')) {
        return std::nullopt;
    }
    const std::string_view prompt = line.substr(0, mark);
    const bool is_one_word = prompt.find_first_of(" \t,;|\"'<") == prompt.npos;
    const bool is_psql = is_one_word && (prompt.ends_with('=') || prompt.ends_with('-'));
    const bool is_other =
        is_one_word || prompt == "db2 =" || prompt.ends_with(" SQL") || prompt.starts_with("MariaDB [");
    if (is_psql || (line[mark] == '>' && is_other) || (line[mark] == '>' && trim(prompt) == "-")) {
        return trim(line.substr(mark + 1));
    }
    return std::nullopt;
}

bool is_row_count(std::string_view line) {
    line = trim(line);
    constexpr std::size_t longest = 80;
    if (line.empty() || line.size() > longest) {
        return false;
    }
    if (line.starts_with('(') && line.ends_with(')')) {
        return is_count_phrase(line.substr(1, line.size() - 2));
    }
    if (is_digit(line.front())) {
        return (line.ends_with('.') && is_count_phrase(line)) || line.ends_with(" rows selected") ||
               contains(line, " rows in set") || contains(line, " Row(s) produced") || line.starts_with("1 row in set");
    }
    return line == "no rows selected" || line.starts_with("Empty set") || line.starts_with("Elapsed: ") ||
           line.starts_with("Completion time: ");
}

bool ends_result(std::string_view line) {
    return is_row_count(line) || after_prompt(line);
}

} // namespace lostrow::formats::exports
