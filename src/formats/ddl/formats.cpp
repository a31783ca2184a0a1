#include "formats/ddl/psql_listing.hpp"
#include "formats/ddl/splitter.hpp"
#include "formats/neutral_formats.hpp"
#include "lostrow/formats/line_parser.hpp"
#include "lostrow/model/table_name.hpp"
#include "lostrow/model/text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace lostrow::formats::ddl {
namespace {

/// The database whose tools print a statement in this way; empty where it could be any.
std::string_view dialect_of(const std::string& statement) {
    static const std::array<std::pair<std::string_view, RE2>, 7> signs{{
        {"mysql", R"(`\w|(?i)\bENGINE\s*=)"},
        {"oracle", R"((?i)\bN?VARCHAR2\b|\bBINARY_(DOUBLE|FLOAT)\b|\bNOT NULL ENABLE\b|\bSEGMENT CREATION\b)"},
        {"sqlserver", R"((?i)\[\w[^\]]*\]\s*[.(\[]|\b(NON)?CLUSTERED\b|\b(DATETIME2|UNIQUEIDENTIFIER)\b)"},
        {"redshift", R"((?i)\b(DISTSTYLE|DISTKEY|SORTKEY|ENCODE (az64|lzo|zstd|raw))\b)"},
        {"snowflake", R"(^create or replace (\w+ )?TABLE|(?i)\bTIMESTAMP_[NL]TZ\b)"},
        {"db2", R"((?i)\bORGANIZE BY\b|\bOCTETS\)|\bDATA CAPTURE\b|\bCCSID\b|\bFOR BIT DATA\b|\bIN "\w+")"},
        {"postgresql",
         R"(\bcharacter varying\b|\bwithout time zone\b|\bUSING btree\b|^ALTER TABLE ONLY\b|\bpublic\.|\bjsonb\b)"},
    }};
    for (const auto& [dialect, sign] : signs) {
        if (RE2::PartialMatch(statement, sign)) {
            return dialect;
        }
    }
    return "";
}

/// Of a file's last statement, if nothing ended it: a table or a key that stops before its list of columns does.
bool is_unfinished(const std::string& statement) {
    static const RE2 has_columns(
        R"((?is)^(?:create\s*$|create\s+(?:or\s+replace\s+)?(?:u|t\w*(?:\s|$))|)"
        R"(alter\s+table\s+(?:only\s+)?\S*\s*(?:ad?\s*)?$|alter\s.*\sadd(?:\s*\w{0,2}\s*$|\s+(?:con|uni|pri))))");
    static const RE2 other_object(R"((?i)^create\s+(?:or\s+replace\s+)?(?:user|type|trigger|tablespace)\b)");
    const auto opened = std::ranges::count(statement, '(');
    return (opened == 0 || opened > std::ranges::count(statement, ')')) && RE2::PartialMatch(statement, has_columns) &&
           !RE2::PartialMatch(statement, other_object);
}

/// Table definitions, as a script or as a client printed them.
///   CREATE TABLE [dbo].[Orders]([Id] [int] NOT NULL, CONSTRAINT [PK_Orders] PRIMARY KEY CLUSTERED ([Id] ASC))
///   GO
class DdlParser final : public LineParser {
public:
    explicit DdlParser(const ParseOptions& options) : LineParser(options.limits), splitter_(options.limits) {}

private:
    void line(std::string_view text, std::int64_t number, RecordSink& sink) override {
        if (trim(text).empty()) {
            emit_filler(text, number, sink);
        } else {
            sink.record({.line = number, .text = trim(text), .raw = text});
        }
        // Saved as CSV, a definition has every quote doubled.
        doubled_quotes_ = doubled_quotes_ || contains(text, "TABLE \"\"");
        std::optional<std::string> sql = psql_.as_sql(text);
        dialect_ = sql ? "postgresql" : dialect_;
        sql = sql || !doubled_quotes_ ? sql : replace_all(text, "\"\"", "\"");
        splitter_.line(sql ? *sql : text, number, [&](const Statement& s) { read(s, sink); });
    }

    void end(RecordSink& sink) override {
        splitter_.line(psql_.as_sql("").value_or(""), 0, [&](const Statement& s) { read(s, sink); });
        splitter_.flush([&](const Statement& s) {
            read(s, sink);
            if (is_unfinished(s.text)) {
                note_cut(s.line, "the file ends inside a statement, so keys that came after it are unknown", sink);
            }
        });
        if (!names_a_table_) {
            sink.problem({.message = "the file holds no CREATE TABLE with columns",
                          .help = "ask for the table's CREATE script; `lostrow ask` prints the command",
                          .line = 1});
        }
        sink.describe({.attrs = Attributes().number("tables", tables_).text("dialect", dialect_)});
    }

    void read(const Statement& statement, RecordSink& sink) {
        static const RE2 subject(
            R"re((?is)^(?:create|alter)\s+(?:(?:or\s+replace\s+)?table\s+(?:if\s+not\s+exists\s+|only\s+)?|)re"
            R"re(unique\s.*?\son\s+)([^\s(|]+))re");
        std::string table;
        if (const auto pieces = parse_statement(statement.text)) {
            names_a_table_ = names_a_table_ || pieces->size() > 1;
            tables_ += emit_definitions(statement, *pieces, sink) ? 1 : 0;
            dialect_ = dialect_.empty() ? dialect_of(statement.text) : dialect_;
        } else if (RE2::PartialMatch(statement.text, subject, &table)) {
            names_a_table_ = true;
            sink.setting(
                {.line = statement.line, .table = normalize_table(table), .name = "unreadable", .value = "true"});
            sink.problem({.message = "a definition of " + normalize_table(table) + " is cut short or not understood",
                          .help = "ask for it again; in SQL*Plus, SET LONG 2000000 LONGCHUNKSIZE 32767 LINESIZE 32767",
                          .line = statement.line});
        } else if (phrase_length(statement.text, "create unique") > 0) {
            note_cut(statement.line, "a unique index is cut short before its table's name", sink);
        }
    }

    /// A dump lists keys after all its tables, so any table may have lost one.
    static void note_cut(std::int64_t line, std::string message, RecordSink& sink) {
        sink.describe({.attrs = Attributes().flag("is_cut", true)});
        sink.problem({.message = std::move(message), .help = "ask for the whole script again", .line = line});
    }

    PsqlListing psql_;
    Splitter splitter_;
    std::string_view dialect_;
    std::int64_t tables_ = 0;
    bool names_a_table_ = false;
    bool doubled_quotes_ = false;
};

/// Logs, reports and query exports quote DDL too, so unless the user named the file as DDL, they outbid it.
int detect_ddl(const Sample& sample) {
    static const RE2 definition(R"re((?im)^(?:[ \t"]*|\|[^|\n]*\| |Create Table: |\w+\t)create\s+)re"
                                R"re((?:(?:or\s+replace|unlogged|transient|hybrid)\s+)*(?:table|unique)\s[^(;]+\()re"
                                R"re(|^[ \t]*alter\s+table\s[^(;]+\b(?:primary\s+key|unique)\b[^(;]*\()re",
                                RE2::Latin1);
    static const RE2 psql_listing(R"re([Tt]able "[^"\n]+" *\n *Column +\| +Type)re", RE2::Latin1);
    const re2::StringPiece text(sample.text.data(), sample.text.size());
    if (RE2::PartialMatch(text, psql_listing)) {
        return score::strong;
    }
    if (!RE2::PartialMatch(text, definition)) {
        return score::no;
    }
    return sample.side == Side::unstated ? score::plausible - 1 : score::strong;
}

std::unique_ptr<Parser> make_ddl_parser(const ParseOptions& options) {
    return std::make_unique<DdlParser>(options);
}

bool starts_ddl_line(std::string_view text) {
    static const RE2 start(
        R"((?i)^(\t| {2,}|--|/\*|SQL>|(CREATE|ALTER|CONSTRAINT|COMMENT|GRANT|SET|USE) |GO$|\)(;| ON )))");
    return RE2::PartialMatch(text, start);
}

} // namespace

Format format() {
    return {.name = "ddl", .detect = detect_ddl, .make_parser = make_ddl_parser, .lines = {starts_ddl_line, true}};
}

} // namespace lostrow::formats::ddl
