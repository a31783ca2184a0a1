#include "catalog/pattern.hpp"

#include "lostrow/model/table_name.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>

namespace lostrow::catalog {
namespace {

/// `'S'. 'T'`, `"S"."T"`, `[S].[T]`, `'S.T'` or bare `S.T`. Only a quoted part may stand apart from its dot, or the
/// sentence after a bare name would join it. Masking by hand loses quotes (`'S.'T'`), and a CSV doubles them.
std::string table_expression(std::string_view capture) {
    const std::string quoted = R"((?:'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]))";
    const std::string bare = R"([^\s'"`\[\].,;:()]+)";
    const std::string sound = "(?:" + quoted + "|" + bare + R"()(?:\.)" + bare + R"(|\s*\.\s*)" + quoted + ")*";
    // These begin like a sound name, so they must be tried first. All are kept short: each start compiles them.
    const std::string misleading = R"((?:'\w+\.|\w+'\.)')" + bare + "'?";
    const std::string damaged = R"([^\s,;()]+)";
    return "(?P<" + std::string(capture) + ">" + misleading + "|" + sound + "|" + damaged + ")";
}

/// The name in `'(?P<name>[^']*)'`, if the pattern goes on with that, and its last quote is not optional.
std::string_view quoted_capture(std::string_view pattern) {
    constexpr std::string_view opening = "'(?P<";
    constexpr std::string_view closing = ">[^']*)'";
    const std::size_t end = pattern.starts_with(opening) ? pattern.find('>') : std::string_view::npos;
    if (end == std::string_view::npos || !pattern.substr(end).starts_with(closing) ||
        pattern.substr(end + closing.size(), 1).find_first_of("?*+{") == 0) {
        return {};
    }
    return pattern.substr(opening.size(), end - opening.size());
}

/// Text in quotes, or one word that has kept some of them. The capture includes the quotes.
std::string quoted_expression(std::string_view capture) {
    return "(?P<" + std::string(capture) + R"(>'[^']*'|['"]+[^\s'"]+['"]*|[^\s'"]+['"]+))";
}

std::string_view without_quotes(std::string_view text) {
    if (text.size() >= 2 && text.front() == '\'' && text.find('\'', 1) == text.size() - 1) {
        return text.substr(1, text.size() - 2);
    }
    text.remove_prefix(std::min(text.find_first_not_of("'\""), text.size()));
    return text.substr(0, text.find_last_not_of("'\"") + 1);
}

/// The length of the escape or character class at the start of `pattern`; 1 for anything else.
std::size_t atom_length(std::string_view pattern) {
    if (pattern[0] != '[') {
        return pattern[0] == '\\' ? std::min<std::size_t>(2, pattern.size()) : 1;
    }
    std::size_t at = pattern.starts_with("[^") ? 2 : 1;
    for (const std::size_t first = at; at < pattern.size() && (pattern[at] != ']' || at == first); ++at) {
        if (pattern.substr(at).starts_with("[:")) {
            at = std::min(pattern.find(":]", at), pattern.size()) + 1;
        } else if (pattern[at] == '\\') {
            ++at;
        }
    }
    return std::min(at + 1, pattern.size());
}

std::string expand(std::string_view pattern, std::vector<std::string>& quoted_captures) {
    std::string result;
    while (!pattern.empty()) {
        std::size_t length = atom_length(pattern);
        if (pattern.starts_with("{table}") || pattern.starts_with("{target_table}")) {
            length = pattern.find('}') + 1;
            result += table_expression(pattern.substr(1, length - 2));
        } else if (const std::string_view name = quoted_capture(pattern); !name.empty()) {
            length = pattern.find(")'") + 2;
            result += quoted_expression(quoted_captures.emplace_back(name));
        } else if (pattern[0] == ' ') {
            length = std::min(pattern.find_first_not_of(' '), pattern.size());
            result += R"((?:\s+))";
        } else {
            result += pattern.substr(0, length);
        }
        pattern.remove_prefix(length);
    }
    return result;
}

/// Where the group that `pattern` lies in ends, or else the pattern; `npos` if there is an alternative before that.
std::size_t end_of_only_branch(std::string_view pattern) {
    int depth = 0;
    std::size_t at = 0;
    for (; at < pattern.size() && (pattern[at] != ')' || depth > 0); at += atom_length(pattern.substr(at))) {
        depth += (pattern[at] == '(' ? 1 : 0) - (pattern[at] == ')' ? 1 : 0);
        if (pattern[at] == '|' && depth == 0) {
            return std::string_view::npos;
        }
    }
    return at;
}

std::string prefix_of(std::string_view pattern) {
    if (end_of_only_branch(pattern) != pattern.size()) {
        return {};
    }
    if (pattern.starts_with("(?P<")) {
        const std::string_view inside = pattern.substr(pattern.find('>') + 1);
        const std::size_t end = end_of_only_branch(inside);
        if (end >= inside.size() || inside.substr(end + 1, 1).find_first_of("?*{") == 0) {
            return {};
        }
        pattern = inside.substr(0, end);
    }
    std::size_t length = 0;
    while (length < pattern.size() && (is_alphanumeric(pattern[length]) || contains("_'", pattern.substr(length, 1))) &&
           quoted_capture(pattern.substr(length)).empty()) {
        ++length;
    }
    const bool last_is_optional = length > 0 && length < pattern.size() && contains("?*{", pattern.substr(length, 1));
    return std::string(pattern.substr(0, length - (last_is_optional ? 1 : 0)));
}

void store_capture(std::string_view name, std::string_view captured, Event& event) {
    captured = trim(captured);
    if (captured.empty()) {
        return;
    }
    std::string value = contains(captured, "\n") ? collapse_spaces(captured) : std::string(captured);
    if (name == "table" || name == "target_table") {
        (name == "table" ? event.table : event.target_table) = normalize_table(value);
    } else if (name == "table_id") {
        event.table_id = parse_integer(value);
    } else if (name == "task") {
        event.task = std::move(value);
    } else if (name == "xid") {
        event.xid = std::move(value);
    } else if (name == "position") {
        event.position = std::move(value);
    } else if (const auto number = parse_integer(value); number && std::to_string(*number) == value) {
        event.attrs.json(name, std::move(value));
    } else {
        event.attrs.text(name, value);
    }
}

} // namespace

RE2::Options pattern_options() {
    RE2::Options options;
    options.set_encoding(
        RE2::Options::EncodingLatin1); // Bytes: faster, and no input can fail to match for its encoding.
    options.set_dot_nl(true);
    options.set_log_errors(false);
    options.set_max_mem(std::int64_t{32} << 20);
    return options;
}

Pattern::Pattern(const std::string& written)
    : expanded_(expand(written, quoted_captures_)), prefix_(prefix_of(written)) {}

std::vector<std::string> Pattern::capture_names() const {
    std::vector<std::string> names;
    for (std::size_t at = expanded_.find("(?P<"); at != std::string::npos; at = expanded_.find("(?P<", at)) {
        at += 4;
        names.push_back(expanded_.substr(at, expanded_.find('>', at) - at));
    }
    return names;
}

const RE2& Pattern::compiled() const {
    std::call_once(once_, [this] { compiled_ = std::make_unique<RE2>(expanded_, pattern_options()); });
    return *compiled_;
}

bool Pattern::matches(std::string_view text) const {
    return text.starts_with(prefix_) && compiled().Match(text, 0, text.size(), RE2::ANCHOR_START, nullptr, 0);
}

void Pattern::capture(std::string_view text, Event& event) const {
    const RE2& regex = compiled();
    const int groups = regex.NumberOfCapturingGroups();
    if (groups <= 0) {
        return;
    }
    std::vector<re2::StringPiece> pieces(static_cast<std::size_t>(groups) + 1);
    if (!regex.Match(text, 0, text.size(), RE2::ANCHOR_START, pieces.data(), groups + 1)) {
        return;
    }
    for (const auto& [index, name] : regex.CapturingGroupNames()) {
        const re2::StringPiece piece = pieces[static_cast<std::size_t>(index)];
        const std::string_view captured(piece.data(), piece.size());
        store_capture(name, std::ranges::count(quoted_captures_, name) > 0 ? without_quotes(captured) : captured,
                      event);
    }
}

} // namespace lostrow::catalog
