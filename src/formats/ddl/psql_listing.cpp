#include "formats/ddl/psql_listing.hpp"

#include "lostrow/model/text.hpp"
#include "model/quoting.hpp"

#include <re2/re2.h>

#include <utility>

namespace lostrow::formats::ddl {
namespace {

std::string psql_quoted(std::string_view name) {
    return double_quoted(trim(name));
}

} // namespace

std::optional<std::string> PsqlListing::as_sql(std::string_view line) {
    static const RE2 title(R"re( *(?:Table|(Unlogged) table|Partitioned table) "([^"]+)" *)re");
    static const RE2 key(R"re( +("[^"]+") (PRIMARY KEY|UNIQUE)(?: CONSTRAINT)?, \w+ (\(.*))re");
    const re2::StringPiece text(line.data(), line.size());
    std::string name;
    std::string kind;
    std::string rest;
    if (RE2::FullMatch(text, title, &kind, &name)) {
        const std::string closing = std::exchange(closing_, contains(line, "Partitioned") ? ") PARTITION BY;" : ");");
        in_columns_ = false;
        return closing + "CREATE " + kind + " TABLE " + psql_quoted(name) + " (";
    }
    if (closing_.empty()) {
        return std::nullopt;
    }
    if (trim(line).empty()) {
        return std::exchange(closing_, {});
    }
    if (RE2::FullMatch(text, key, &name, &kind, &rest)) {
        return "CONSTRAINT " + name + " " + kind + " " + rest + ",";
    }
    return column_as_sql(line);
}

std::string PsqlListing::column_as_sql(std::string_view line) {
    const std::vector<std::string_view> cells = split(line, '|');
    if (line.starts_with("---") || cells.size() < 3) {
        in_columns_ = line.starts_with("---");
        return "";
    }
    if (!in_columns_) {
        has_collations_ = trim(cells[2]) == "Collation";
        return "";
    }
    const bool has_all = has_collations_ && cells.size() > 4;
    const bool not_null = contains(cells[has_all ? 3 : 2], "not null");
    const bool filled = has_all ? !trim(cells[4]).empty() : contains(cells[2], "default");
    const std::string collation = has_all && !trim(cells[2]).empty() ? " COLLATE " + psql_quoted(cells[2]) : "";
    return trim(cells[0]).empty() ? ""
                                  : psql_quoted(cells[0]) + std::string(cells[1]) + collation +
                                        (not_null ? " NOT NULL" : "") + (filled ? " DEFAULT 0," : ",");
}

} // namespace lostrow::formats::ddl
