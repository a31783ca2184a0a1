#include "analysis/requests/wording.hpp"
#include "lostrow/model/text.hpp"
#include "model/quoting.hpp"

#include <algorithm>

namespace lostrow::analysis::requests {
namespace {

bool is_among(std::string_view dialect, std::initializer_list<std::string_view> dialects) {
    return std::ranges::find(dialects, dialect) != dialects.end();
}

bool is_transact_sql(std::string_view dialect) {
    return is_among(dialect, {"sqlserver", "synapse"});
}

/// A line break could end a statement in a client that reads line by line, even inside quotes.
std::string on_one_line(std::string_view text) {
    std::string line(text);
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
    return line;
}

std::string sql_string(std::string_view text, std::string_view dialect) {
    const bool only_backslash = is_among(dialect, {"bigquery", "databricks"});
    const bool reads_backslash = only_backslash || is_among(dialect, {"mysql", "snowflake", "redshift"});
    const bool is_ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 128; });
    const std::string escaped =
        replace_all(reads_backslash ? replace_all(text, "\\", "\\\\") : text, "'", only_backslash ? "\\'" : "''");
    return (is_transact_sql(dialect) && !is_ascii ? "N'" : "'") + escaped + "'";
}

std::string sql_identifier(std::string_view name, std::string_view dialect) {
    if (is_transact_sql(dialect)) {
        return "[" + replace_all(name, "]", "]]") + "]";
    }
    if (is_among(dialect, {"mysql", "bigquery", "databricks"})) {
        return "`" +
               replace_all(dialect == "bigquery" ? replace_all(name, "\\", "\\\\") : name, "`",
                           dialect == "bigquery" ? "\\`" : "``") +
               "`";
    }
    // A plain name with no quotes is the one spelling that every database reads.
    const bool is_plain = std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '_'; });
    return dialect.empty() && is_plain ? std::string(name) : double_quoted(name);
}

std::string sql_dotted_name(std::string_view name, std::string_view dialect) {
    std::vector<std::string> parts;
    for (const std::string_view part : split(name, '.')) {
        parts.push_back(sql_identifier(part, dialect));
    }
    return join(parts, ".");
}

/// Values are always strings: databases convert one for a numeric column, while a number would misread a text key.
std::string sql_key_condition(const RowImage& key, std::string_view dialect) {
    std::vector<std::string> terms;
    for (const ColumnValue& part : key) {
        terms.push_back(sql_identifier(part.column, dialect) +
                        (part.value ? " = " + sql_string(*part.value, dialect) : " IS NULL"));
    }
    return join(terms, " AND ");
}

std::string in_form(const std::string& value, std::string_view form, std::string_view dialect) {
    if (form == "string") {
        return sql_string(value, dialect);
    }
    if (form == "name") {
        return sql_dotted_name(value, dialect);
    }
    if (form == "names") { // A line each.
        std::vector<std::string> names;
        for (const std::string_view name : split(value, '\n')) {
            names.push_back(sql_identifier(name, dialect));
        }
        return join(names, ", ");
    }
    if (form.starts_with("name_")) {
        return in_form(sql_dotted_name(value, dialect), form.substr(form.find('_') + 1), dialect);
    }
    if (form == "time") { // SQL Server reads only the form with a T alike in every language.
        return is_transact_sql(dialect) ? "'" + replace_all(value, " ", "T") + "'" : "TIMESTAMP '" + value + "'";
    }
    if (form == "shell") {
        return "'" + replace_all(value, "'", "'\\''") + "'";
    }
    if (form == "word") { // For a console that has no quoting.
        const bool is_word =
            std::ranges::all_of(value, [](char c) { return is_alphanumeric(c) || contains("_$#.", {&c, 1}); });
        return is_word ? value : "<name>";
    }
    return value;
}

/// `table`, `table:string`, `table|the table`, `"COLUMN"`, or `key`.
std::optional<std::string> placeholder_text(std::string_view inside, const Subject& subject, std::string_view side) {
    const std::string dialect = subject.value(std::string(side) + "_dialect");
    if (inside.starts_with('"')) {
        return sql_identifier(inside.substr(1, inside.size() - 2), dialect);
    }
    const std::size_t bar = inside.find('|');
    const std::vector<std::string_view> parts = split(inside.substr(0, bar), ':');
    const std::string value =
        parts.front() == "key" ? sql_key_condition(side == "target" ? subject.target_key : subject.source_key, dialect)
                               : subject.value(parts.front());
    if (value.empty()) {
        return bar == std::string_view::npos ? std::nullopt : std::optional(std::string(inside.substr(bar + 1)));
    }
    return on_one_line(in_form(value, parts.size() > 1 ? parts[1] : "", dialect));
}

std::optional<std::string> fill_line(std::string_view pattern, const Subject& subject, std::string_view side) {
    std::string line;
    for (std::size_t open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{')) {
        const std::size_t close = pattern.find('}', open);
        const auto text = placeholder_text(pattern.substr(open + 1, close - open - 1), subject, side);
        if (!text) {
            return std::nullopt;
        }
        line.append(pattern.substr(0, open)).append(*text);
        pattern.remove_prefix(close + 1);
    }
    return line.append(pattern);
}

} // namespace

std::string Subject::value(std::string_view name) const {
    const auto found = values.find(name);
    return found == values.end() ? "" : found->second;
}

std::vector<std::string> fill_lines(std::string_view pattern, const Subject& subject, std::string_view side) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(trim(pattern), '\n')) {
        if (std::optional<std::string> filled = fill_line(line, subject, side)) {
            lines.push_back(std::move(*filled));
        }
    }
    return lines;
}

std::string folded_name(std::string_view typed, std::string_view dialect) {
    if (is_among(dialect, {"oracle", "db2", "snowflake"})) {
        return upper(typed);
    }
    return is_among(dialect, {"postgresql", "redshift"}) ? lower(typed) : std::string(typed);
}

} // namespace lostrow::analysis::requests
