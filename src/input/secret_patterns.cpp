#include "input/secret_patterns.hpp"

#include "lostrow/model/text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <deque>

namespace lostrow::input {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The endings of names whose values are secret.
const std::string secret_name =
    R"((?:(?:passwor[dt]|kennwort|senha|contrase(?:n|ñ)a|passwd|passphrase|secret)(?:_?(?:\d|enc|encrypted|plain|value))?|pwd)"
    R"(|(?:secret|api|access|account|private)[_.-]?key(?:[_.-]?id)?|master_?key|symmetric_key|sharedaccesssignature)"
    R"(|securitydbencryption|auth[_.]user[_.]info|(?:encryption|sas)[_.-]?key|(?:policy|storage)_?key|priv_key_base64)"
    R"(|(?:access|auth|session|security|sas|refresh|bearer|api|aws)[_.-]?token))";

bool is_one_of(char c, std::string_view set) {
    return set.find(c) != nowhere;
}

bool whole_match(std::string_view text, const RE2& pattern) {
    return RE2::FullMatch(re2::StringPiece(text.data(), text.size()), pattern);
}

bool any_match(std::string_view text, const RE2& pattern) {
    return RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), pattern);
}

/// A place where a secret may start.
struct Lead {
    std::string_view before; ///< Up to 200 bytes of the line before the match.
    std::string_view match;
    std::string_view rest; ///< From the end of the match to the end of the line.
    bool defines_tables;
    OpenSecret& open;
};

/// The inside of the quotes or braces that `text` starts with. Inside CSV, SQL or JSON they are doubled or escaped.
std::optional<std::string_view> enclosed_value(std::string_view text) {
    for (const std::string_view mark : {"\\\"", "\"\"", "''"}) {
        if (text.starts_with(mark) && text.size() > 2 && !is_one_of(text[2], " \t,;)}]\"'")) {
            return text.substr(2, text.find(mark, 2) - 2);
        }
    }
    if (text.empty() || !is_one_of(text[0], "\"'{")) {
        return std::nullopt;
    }
    if (text.size() == 1 || (text[0] != '{' && is_one_of(text[1], " \t,;)"))) {
        return text.substr(0, 0); // The quote closes the string around an empty value.
    }
    const char close = text[0] == '{' ? '}' : text[0];
    for (std::size_t at = 1; at < text.size(); ++at) {
        const char next = at + 1 < text.size() ? text[at + 1] : ' ';
        if ((text[at] == close && next == close) || (text[at] == '\\' && close == '"')) {
            ++at;
        } else if (text[at] == close && !is_alphanumeric(next)) {
            return text.substr(1, at - 1);
        }
    }
    return text.substr(1);
}

/// Up to one of `stops`, or to where the surrounding text plainly goes on: a closing quote, a wide gap, `, NAME=`.
std::string_view bare_value(std::string_view text, std::string_view stops) {
    static const RE2 goes_on(
        R"((?i)^(?:["'](?:$|[\s,;)\]}])|\\"|  |\t|, ?["\w.]+ ?=| (?:and|where) |[,;](?:$|[\s"'])))");
    std::size_t end = 0;
    while (end < text.size() && !is_one_of(text[end], stops) &&
           !(is_one_of(text[end], "\"'\\ \t,;") && any_match(text.substr(end, 64), goes_on))) {
        ++end;
    }
    text = trim_right(text.substr(0, end));
    const bool closes_bracket =
        (text.ends_with(')') && !contains(text, "(")) || (text.ends_with(']') && !contains(text, "["));
    return text.substr(0, text.size() - (closes_bracket ? 1 : 0));
}

std::string_view word_value(std::string_view text) {
    return enclosed_value(text).value_or(bare_value(text.substr(0, 4096), " \t"));
}

/// Stands where a secret could, and is none: a bind mark, a switch, a macro's parameter, an error code.
bool is_placeholder(std::string_view value) {
    static const RE2 pattern(R"((?i)\?|:\w{1,4}|\$\d+|null|true|false|yes|no|none|default|(?:ora|ogg|tns|err)-\d+:?)");
    return whole_match(value, pattern);
}

bool is_ordinary_word(std::string_view word) {
    static const RE2 pattern(
        R"((?i)(?:an?|and|or|is|was|has|had|for|from|of|to|in|on|at|as|by|not|must|will|can|cannot|should|the|with)"
        R"(|files?|expired?|expires|required|incorrect|invalid|changed?|failed|supplied|provided|specified|given)"
        R"(|authentication|missing|empty|wrong|correct|policy|mismatch|unknown|parameter|encryption|<[^>]*>)"
        R"(|n?(?:var)?char(?:acter)?2?|n?text|n?clob|blob|bytea|raw|(?:var)?binary|string|number|numeric|int(?:eger)?)"
        R"(|(?:tiny|medium|long|ci)text|(?:var)?graphic|sysname|uuid|long)(?:\(.*)?[.:!]?)");
    return whole_match(word, pattern);
}

/// Letters mixed with digits or signs, and not a path, a column's name or a source location.
bool looks_made_up(std::string_view word) {
    static const RE2 mixed(R"([a-z].*[\d!@#$%^&*+]|[\d!@#$%^&*+].*[a-z]|^[A-Z\d]{20,}$|^\d{4,}$)");
    return any_match(word, mixed) && !is_one_of(word[0], "([/") && !is_ordinary_word(word);
}

/// `PWD=x;`, `"PASSWORD" = 'x'`, `?sig=x&`.
std::string_view after_equals(const Lead& lead) {
    static const RE2 function_call(R"(^(?:\w+\(|[NnXx])')");
    std::string_view rest = lead.rest;
    if (lead.match.ends_with(" = ") && !contains(trim_left(lead.before), " ")) {
        lead.open = OpenSecret::hex_dump;
    }
    if (any_match(rest.substr(0, 32), function_call)) {
        rest.remove_prefix(rest.find('\''));
    }
    if (const auto value = enclosed_value(rest)) {
        return *value;
    }
    const std::size_t name =
        lead.before.find_last_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-");
    const std::string_view earlier = trim_right(lead.before.substr(0, name + 1));
    const char opener = !is_alphanumeric(lead.match[0]) ? lead.match[0] : earlier.empty() ? '\n' : earlier.back();
    if (opener == '\n' && lead.match == "PWD=" && rest.starts_with('/')) {
        return {}; // The shell's working folder.
    }
    const bool is_setting = opener == '\n' && !contains(rest.substr(0, 256), "=");
    const std::string_view stops = is_setting ? "" : opener == ';' ? ";" : is_one_of(opener, "?&") ? "&; \t" : "; \t";
    const std::string_view value = bare_value(rest, stops);
    if (opener == ';' && value.size() == rest.size()) {
        lead.open = OpenSecret::connection_string;
    }
    return is_placeholder(value) ? "" : value;
}

/// `pass=x`, but not the count in `pass=2`.
std::string_view after_pass(const Lead& lead) {
    const std::string_view value =
        after_equals({std::string_view(lead.before.data(), lead.before.size() + lead.match.size() - 5),
                      "pass=", lead.rest, lead.defines_tables, lead.open});
    return value.size() < 4 && parse_integer(value) ? "" : value;
}

/// `password: x`. In `cannot read password: file not found`, a sentence goes on.
std::string_view after_colon(const Lead& lead) {
    static const RE2 setting(R"((?i)^[\s#*-]*[\w.-]*$|\benter\b)");
    if (lead.rest.starts_with('{')) {
        return {}; // An object, whose own names are judged.
    }
    if (const auto value = enclosed_value(lead.rest)) {
        return *value;
    }
    const std::string_view word = word_value(lead.rest);
    if (word.empty() || is_placeholder(word) || is_ordinary_word(word)) {
        return {};
    }
    if (any_match(lead.before, setting)) {
        return bare_value(lead.rest, "");
    }
    const std::string_view after = lead.rest.substr(word.size(), 2);
    const bool sentence_goes_on = after.size() == 2 && after[0] == ' ' && is_letter(after[1]);
    return word.starts_with('(') || (sentence_goes_on && !looks_made_up(word)) ? "" : word;
}

/// `USERID gg, PASSWORD x`, `set APPLY_PASSWORD x`, and `the password is x`.
std::string_view after_keyword(const Lead& lead) {
    static const RE2 login(R"((?i)(?:\b(?:userid|asmuser|mininguser|dblogin|dboptions|credentialstore)\b.*)"
                           R"(|(?:^|>)\s*encrypt\s+|\bconnect\s.*\sas\s+\S+\s+|set\s+[\w.]+|--)$)");
    static const RE2 user(R"((?i)user(?:name)?\s+\S+[\s,]+$)");
    static const RE2 statement_start(R"(^[\s,#&*/-]*[\w.]*$)");
    static const RE2 statement_end(R"((?i)^\s*(?:$|[,&;]|--|aes\d|blowfish|encryptkey|sysdba))");
    const bool in_login = any_match(lead.before, login) || starts_with_ignoring_case(lead.match, "encryptkey");
    const bool starts_statement =
        !lead.defines_tables && (any_match(lead.before, statement_start) || any_match(lead.before, user));
    const std::string_view rest = trim_right(lead.rest);
    if (rest.empty() || rest == "&") {
        lead.open = in_login || (starts_statement && !rest.empty()) ? OpenSecret::next_word : lead.open;
        return {};
    }
    if (const auto value = enclosed_value(rest)) {
        return *value;
    }
    const std::string_view word = word_value(rest);
    if (word.empty() || is_one_of(word[0], "=:") || is_placeholder(word) || is_ordinary_word(word)) {
        return {};
    }
    const bool stands_alone = starts_statement && any_match(rest.substr(word.size(), 64), statement_end);
    return in_login || stands_alone || (!lead.defines_tables && looks_made_up(word)) ? word : "";
}

/// `IDENTIFIED BY x`, but not `rows are identified by their key`.
std::string_view after_identified_by(const Lead& lead) {
    static const RE2 statement(
        R"((?i)^\s*$|\b(?:(?:create|alter)\s.*(?:user|role|link|system)|grant|connect to|keystore)\b)");
    const bool is_sql = lead.match.starts_with("IDENTIFIED") || any_match(lead.before, statement);
    if (is_sql && lead.rest.empty()) {
        lead.open = OpenSecret::next_word;
    }
    return is_sql ? word_value(lead.rest) : "";
}

std::string_view next_word(const Lead& lead) {
    return word_value(lead.rest);
}

/// A PEM block's body may follow on the same line, or on the next ones.
std::string_view after_key_heading(const Lead& lead) {
    const std::size_t end = lead.rest.find("-----END");
    lead.open = end == nowhere ? OpenSecret::private_key : lead.open;
    return trim(lead.rest.substr(0, end));
}

/// With no reader, the pattern's first group is the secret.
struct SecretPattern {
    RE2 pattern;
    std::string_view (*read)(const Lead&);

    SecretPattern(const std::string& text, std::string_view (*reader)(const Lead&)) : pattern(text), read(reader) {}
};

const std::deque<SecretPattern>& secret_patterns() {
    static const std::deque<SecretPattern> patterns = [] {
        std::deque<SecretPattern> all;
        const std::string quote = R"((?:\\?["'`\]]|"")?)";
        all.emplace_back("(?i)" + secret_name + quote + R"([ \t]*(?:=>|:=|=)[ \t]*)", after_equals);
        all.emplace_back(R"((?i)[;?&](?:token|sig|signature|x-amz-signature)=|account\.key\.[\w.]+\s*=\s*)",
                         after_equals);
        all.emplace_back(R"((?i)(?:\b|_|db|user)pass=)", after_pass);
        all.emplace_back("(?i)(?:" + secret_name + quote + R"(|"(?:token|pass)\\?"))" + R"([ \t]*:[ \t]*)",
                         after_colon);
        all.emplace_back(R"((?i)(?:password|encryptkey)(?:[ \t]+is)?(?:[ \t]+|$))", after_keyword);
        all.emplace_back("(?i)" + secret_name + R"( +'([^'\s,)][^']*)')", nullptr);
        all.emplace_back(R"((?i)<[\w:.-]*)" + secret_name + ">([^<]+)</", nullptr);
        all.emplace_back(R"((?i)identified\s+(?:with\s+\S+\s+)?by(?:\s+values|\s+password)?(?:\s+|$))",
                         after_identified_by);
        all.emplace_back(R"((?i)identified\s+by\s+\S+\s+replace\s+)", next_word);
        // Db2: connect to SHOP user app using x new y confirm y
        const std::string db2_login = R"((?i)\b(?:connect|attach)\s+(?:to\s+\S+\s+)?user\s+\S+\s+using\s+)";
        all.emplace_back(db2_login, next_word);
        all.emplace_back(db2_login + R"(\S+\s+new\s+)", next_word);
        all.emplace_back(db2_login + R"(\S+\s+new\s+\S+\s+confirm\s+)", next_word);
        // postgres://user:password@host
        all.emplace_back(R"(://[^\s/:@;"']*:([^\s/;"']+)@)", nullptr);
        // scott/tiger@orcl, but not Kerberos's kafka/host.example.com@REALM
        all.emplace_back(R"re((?:^|[\s"'=:(,])[A-Za-z][\w$#]*/("[^"]+"|[^\s/"'.;,]+(?:\.[^\s/"'.;,]*)?)@[\w(/"$])re",
                         nullptr);
        all.emplace_back(
            R"re((?i)(?:\b(?:sqlplus|sqlldr|expdp|impdp|rman)(?:\.exe)?|(?:^|>|--)\s*conn(?:ect)?) +)re"
            R"re((?:(?:-\w+|target|catalog|auxiliary) +)*(?:userid=)?["']?[a-z][\w$#]*/("[^"]+"|[^\s@"';]+))re",
            nullptr);
        // Command lines: -U user -P password
        all.emplace_back(R"((?:^\s*|(?:^|\s)-(?:U|db)\s.*?\s)-P +)", next_word);
        all.emplace_back(R"(\s-P +(\S+)\s(?:.*?\s)?-U\s)", nullptr);
        all.emplace_back(R"(\bmysql(?:dump)? (?:.*? )?-p(\S+))", nullptr);
        all.emplace_back(R"(\bcurl (?:.*? )?(?:-u|--user) *["']?[^\s:]+:([^\s"']+))", nullptr);
        all.emplace_back(R"((?i)authorization["']?\s*[:=]\s*["']?(?:basic|bearer|negotiate|token) +([\w.~+/=-]+))",
                         nullptr);
        all.emplace_back(R"((?i)\bbearer +([\w.~+/=-]{16,}))", nullptr);
        all.emplace_back(R"(\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*))", nullptr);
        all.emplace_back(R"(\b((?:AKIA|ASIA)[A-Z2-7]{16})\b)", nullptr);
        all.emplace_back(R"(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----)", after_key_heading);
        return all;
    }();
    return patterns;
}

void apply_pattern(const SecretPattern& secret, std::string_view line, bool defines_tables, LineSecrets& found) {
    const re2::StringPiece text(line.data(), line.size());
    std::array<re2::StringPiece, 2> groups;
    const int wanted = secret.read == nullptr ? 2 : 1;
    for (std::size_t at = 0; secret.pattern.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), wanted);) {
        const auto start = static_cast<std::size_t>(groups[0].data() - line.data());
        at = start + groups[0].size();
        const std::size_t context = std::min<std::size_t>(start, 200);
        const std::string_view value =
            secret.read == nullptr ? std::string_view(groups[1].data(), groups[1].size())
                                   : secret.read({line.substr(start - context, context), line.substr(start, at - start),
                                                  line.substr(at), defines_tables, found.open});
        if (!value.empty()) {
            found.values.push_back(value);
            at = std::max(at, static_cast<std::size_t>(value.data() - line.data()) + value.size());
        }
    }
}

/// The length of the first of a list's values, up to its comma or the list's end.
std::size_t listed_value_length(std::string_view values) {
    bool is_quoted = false;
    int depth = 0;
    for (std::size_t at = 0; at < values.size(); ++at) {
        is_quoted = is_quoted != (values[at] == '\'');
        depth += is_quoted ? 0 : static_cast<int>(values[at] == '(') - static_cast<int>(values[at] == ')');
        if (!is_quoted && (depth < 0 || (depth == 0 && values[at] == ','))) {
            return at;
        }
    }
    return values.size();
}

/// `(ID, PASSWORD) VALUES (1, 'x')`
void find_inserted_secrets(std::string_view line, LineSecrets& found) {
    static const RE2 columns_and_values(R"((?i)\(([^()']+)\)\s*values\s*\()");
    re2::StringPiece rest(line.data(), line.size());
    for (std::string columns; RE2::FindAndConsume(&rest, columns_and_values, &columns);) {
        std::erase_if(columns, [](char c) { return is_one_of(c, "\"`[]\\ "); });
        for (const std::string_view column : split(columns, ',')) {
            const std::string_view values(rest.data(), rest.size());
            const std::string_view value = values.substr(0, listed_value_length(values));
            const std::size_t open = value.find('\'');
            if (open != nowhere && names_a_secret(column) && !equals_ignoring_case(column, "token")) {
                const std::string_view inside = value.substr(open + 1);
                found.values.push_back(inside.substr(0, inside.rfind('\'')));
            }
            rest.remove_prefix(std::min(value.size() + 1, values.size()));
        }
    }
}

/// Takes the part of a secret that the line above left open.
void continue_secret(std::string_view line, OpenSecret open, LineSecrets& found) {
    static const RE2 key_line(R"([A-Za-z0-9+/=]*\\?|(?:Proc-Type|DEK-Info|Version|Comment): .*)");
    std::string_view text = trim(line);
    if (open == OpenSecret::private_key) {
        const std::size_t end = text.find("-----END");
        text = text.substr(0, end);
        if (whole_match(text, key_line)) {
            found.values.push_back(text);
            found.open = end == nowhere ? open : OpenSecret::none;
        }
    } else if (open == OpenSecret::hex_dump) {
        static const RE2 dump_line(R"([[:xdigit:]]{6}: [[:xdigit:]]{2}(?: .*)?)");
        if (whole_match(text, dump_line)) {
            found.values.push_back(text.substr(std::string_view("000000: ").size()));
            found.open = open;
        }
    } else if (open == OpenSecret::next_word) {
        text = trim_left(text.substr(text.starts_with("--") ? 2 : 0));
        found.values.push_back(word_value(text));
        found.open = text.empty() ? open : OpenSecret::none;
    } else if (const std::size_t end = text.find_first_of("; \t="); end != nowhere && text[end] == ';') {
        found.values.push_back(text.substr(0, end));
    }
}

} // namespace

LineSecrets find_secrets(std::string_view line, OpenSecret open, bool defines_tables) {
    LineSecrets found;
    if (open != OpenSecret::none) {
        continue_secret(line, open, found);
    }
    for (const SecretPattern& secret : secret_patterns()) {
        apply_pattern(secret, line, defines_tables, found);
    }
    find_inserted_secrets(line, found);
    // What a product has starred out already stays as it wrote it.
    std::erase_if(found.values, [](std::string_view value) { return value.find_first_not_of('*') == nowhere; });
    return found;
}

bool names_a_secret(std::string_view name) {
    static const RE2 pattern(R"((?i)[\w$. -]*)" + secret_name + "|token|authorization");
    return whole_match(name, pattern);
}

} // namespace lostrow::input
