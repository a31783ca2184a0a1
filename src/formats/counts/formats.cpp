#include "formats/counts/counted.hpp"
#include "formats/neutral_formats.hpp"
#include "lostrow/formats/query_export.hpp"
#include "lostrow/input/typed.hpp"
#include "lostrow/model/table_name.hpp"
#include "lostrow/model/text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <utility>

namespace lostrow::formats::counts {
namespace {

using Names = std::span<const std::string_view>;

constexpr std::string_view table_columns[] = {"TABLE_NAME", "TABLE", "TABLENAME",   "TABNAME",
                                              "RELNAME",    "TBL",   "OBJECT_NAME", "NAME"};
constexpr std::string_view schema_columns[] = {"OWNER",        "SCHEMA",      "SCHEMA_NAME", "SCHEMANAME",
                                               "TABLE_SCHEMA", "TABLE_OWNER", "TABSCHEMA"};
constexpr std::string_view count_columns[] = {"COUNT",        "COUNT(*)",   "COUNT(1)",  "CNT",        "ROWS",
                                              "ROW_COUNT",    "ROWCOUNT",   "ROW_CNT",   "ROWS_COUNT", "RECORDS",
                                              "RECORD_COUNT", "TOTAL_ROWS", "ROWCOUNTS", "N"};
/// From the optimizer's statistics.
constexpr std::string_view estimate_columns[] = {"NUM_ROWS", "N_LIVE_TUP", "RELTUPLES", "TABLE_ROWS", "CARD"};

std::string_view count_column(const ExportColumns& columns) {
    const std::string_view exact = columns.first_of(count_columns);
    return exact.empty() ? columns.first_of(estimate_columns) : exact;
}

bool is_lone_count(const ExportColumns& columns) {
    return columns.names.size() == 1 && columns.names.front().starts_with("COUNT");
}

/// Any other column could be a grouping, such as a day, and then no row is a table's count. NAME and COUNT alone could
/// be anything.
bool is_plainly_counts(const ExportColumns& columns) {
    const std::string_view table = columns.first_of(table_columns);
    const std::size_t expected = columns.first_of(schema_columns).empty() ? 2 : 3;
    return !table.empty() && table != "NAME" && !count_column(columns).empty() &&
           (columns.names.size() == expected || !columns.first_of(estimate_columns).empty());
}

bool may_be_counts(const ExportColumns& columns) {
    return is_lone_count(columns) || (!columns.first_of(table_columns).empty() && !count_column(columns).empty());
}

const ExportSchema plain_schema = {.identifies = is_plainly_counts};
const ExportSchema counts_schema = {.identifies = may_be_counts, .may_have_no_headings = true};

struct Count {
    std::string table;
    std::optional<std::int64_t> rows; ///< Nothing if the figures could be one number or two.
    std::int64_t line = 0;
    char separator = ',';
    bool approximate = false;
    std::int64_t result = 0; ///< A spool can count one table twice, by two queries.
    bool is_grouped = false; ///< Its line has other columns, which may tell it from the table's other lines.
    std::string partition;   ///< Empty unless those columns all name its partition.
};

/// What tells one of a table's lines from another.
void note_grouping(const ExportRow& row, std::string_view count_name, Count& count) {
    bool names_partition = true;
    for (const std::string& column : row.columns.names) {
        if (column != count_name && column != row.columns.first_of(table_columns) &&
            column != row.columns.first_of(schema_columns)) {
            count.is_grouped = true;
            names_partition = names_partition && contains(column, "PARTITION") && !row.text(column).empty();
            count.partition.append(row.text(column)) += '\n';
        }
    }
    count.partition = names_partition ? count.partition : "";
}

/// Partitions add up to their table. Days, indexes or a mere repeat may not.
std::optional<std::int64_t> total_of(const std::vector<Count>& lines) {
    std::set<std::string_view> partitions;
    std::int64_t total = 0;
    for (const Count& line : lines) {
        partitions.insert(line.partition);
        total += std::min(line.rows.value_or(0), std::numeric_limits<std::int64_t>::max() - total);
    }
    const auto repeats_first = [&](const Count& line) { return !line.is_grouped && line.rows == lines.front().rows; };
    if (lines.size() == 1 || std::ranges::all_of(lines, repeats_first)) {
        return lines.front().rows;
    }
    return partitions.size() == lines.size() && !partitions.contains("") ? std::optional(total) : std::nullopt;
}

/// `SHOP.ORDERS,1200`, with any separator, `SHOP.ORDERS=1,200` or `Order Lines;12`.
std::optional<Count> bare_count(std::string_view line) {
    line = trim(line);
    std::size_t end = std::min(line.find_first_of(",;|=:\t"), line.size());
    const std::size_t blank = line.find(' ');
    const bool is_blank_separated = blank < end && is_digit(trim_left(line.substr(blank)).front());
    end = is_blank_separated ? blank : end;
    const std::size_t begin = std::min(line.find_first_not_of(",;|=:\t \"", end), line.size());
    const std::string_view table = trim(line.substr(0, end));
    const std::string_view figures = line.substr(begin, line.find_last_not_of("\",; ") + 1 - begin);
    const auto rows = input::read_count(figures);
    const bool is_name = std::ranges::any_of(table, is_letter) && table.find_first_of("(){}<>/") == table.npos;
    if (!rows || !is_name || (contains(table, " ") && (line[end] == ':' || line[end] == '='))) {
        return std::nullopt;
    }
    const std::string_view number = figures.substr(0, figures.find_last_of("0123456789") + 1);
    const bool is_ambiguous = line[begin - 1] != '"' && contains(number, line.substr(end, 1));
    return Count{std::string(table), is_ambiguous ? std::nullopt : rows, 0, line[end]};
}

/// The table of `select count(*) from T`. With anything after it or another argument, it is not the table's count.
std::string table_counted_by(std::string_view query) {
    static const RE2 whole(
        R"re((?i)select\s*(?:/\*.*?\*/\s*)?count(?:_big)?\s*\(\s*[*\d]\s*\))re"
        R"re((?:\s*(?:as\s+)?(?:"[^"]*"|\[[^\]]*\]|\w+))?\s*from\s+([^\s;]+)\s*(?:;.*|go|/)?\s*$)re");
    std::string table;
    RE2::PartialMatch(query, whole, &table);
    return table;
}

class CountsParser final : public ExportParser {
public:
    explicit CountsParser(const ParseOptions& options) : ExportParser(counts_schema, options), side_(options.side) {}

private:
    void row(const ExportRow& row, Record& record, RecordSink& sink) override {
        const std::string_view column =
            is_lone_count(row.columns) ? row.columns.names.front() : count_column(row.columns);
        std::string table =
            is_lone_count(row.columns) ? table_counted_by(row.query) : std::string(text_of(row, table_columns));
        const std::optional<std::int64_t> rows = input::read_count(row.text(column));
        has_headings_ = true;
        if (const std::string_view schema = text_of(row, schema_columns);
            !schema.empty() && !table.empty() && !contains(table, ".")) {
            table = std::string(schema) + "." + table;
        }
        if (table.empty() || !rows) {
            record.kind = RecordKind::unparsed;
            ++unread_;
            sink.problem({.message = table.empty() ? "this count is not used, because it names no whole table"
                                                   : "the count of " + shorten(table, 80) + " is not a whole number",
                          .help = "give each table's exact count, with every digit",
                          .line = row.line});
        }
        Count count{.table = table,
                    .rows = rows,
                    .line = row.line,
                    .approximate = std::ranges::count(estimate_columns, column) > 0,
                    .result = row.result};
        note_grouping(row, column, count);
        add(std::move(count));
    }

    void other_line(Record& record, RecordSink& /*sink*/) override {
        if (std::optional<Count> count = has_headings_ ? std::nullopt : bare_count(record.raw)) {
            record.kind = RecordKind::message;
            count->line = record.line;
            listed_.push_back(std::move(*count));
        }
        // sqlcmd leaves the heading of count(*) blank.
        const std::string_view text = trim(record.raw);
        if (const auto rows = is_under_dashes_ && !asked_.empty() ? input::read_count(text) : std::nullopt) {
            record.kind = RecordKind::message;
            add({.table = std::exchange(asked_, {}), .rows = rows, .line = record.line, .result = -record.line});
        } else if (find_ignoring_case(text, "select") != text.npos) {
            asked_ = table_counted_by(text);
        } else if (!text.empty() && !contains(text, "--") && !lower(text).ends_with("go")) {
            asked_.clear();
        }
        is_under_dashes_ = text.starts_with("--");
    }

    /// Among lines with separators, `Counts 2025` is a title.
    void end_of_export(RecordSink& sink) override {
        const bool has_title = listed_.size() > 1 && listed_.front().separator == ' ' &&
                               std::none_of(listed_.begin() + 1, listed_.end(),
                                            [](const Count& count) { return contains(" \t:", {&count.separator, 1}); });
        for (const Count& count : listed_) {
            if (has_title && &count == &listed_.front()) {
                sink.problem({.message = "this line is not separated as the others are, so it is not used as a count",
                              .help = "if it is one, write it as TABLE,N",
                              .line = count.line});
            } else if (count.rows) {
                add(count);
            } else {
                ++unread_;
                sink.problem({.message = "cannot tell whether " + shorten(count.table, 80) + " has one count or two",
                              .help = "give one count a line, with no thousands separators",
                              .line = count.line});
            }
        }
        emit_totals(sink);
        if (unread_ > 0) {
            sink.describe({.attrs = Attributes().number("unread_rows", unread_)});
        }
        check_counts(side_, has_counts_ || unread_ > 0, sink);
    }

    /// Each row that is not used has a problem of its own.
    bool reports_unread_rows() const override { return false; }

    static std::string_view text_of(const ExportRow& row, Names names) {
        const std::string_view column = row.columns.first_of(names);
        return column.empty() ? column : row.text(column);
    }

    void add(Count count) {
        if (!count.table.empty() && !equals_ignoring_case(count.table, "total") &&
            !equals_ignoring_case(count.table, "grand total")) {
            by_table_[{count.result, normalize_table(count.table)}].push_back(std::move(count));
        }
    }

    void emit_totals(RecordSink& sink) {
        std::vector<const decltype(by_table_)::value_type*> in_file_order;
        in_file_order.reserve(by_table_.size());
        for (const auto& table : by_table_) {
            in_file_order.push_back(&table);
        }
        std::ranges::stable_sort(in_file_order, {}, [](const auto* table) { return table->second.front().line; });
        for (const auto* table : in_file_order) {
            const auto& [key, lines] = *table;
            const Count& first = lines.front();
            if (!std::ranges::all_of(lines, [](const Count& line) { return line.rows.has_value(); })) {
                continue; // The line that could not be read has its problem.
            }
            if (const std::optional<std::int64_t> total = total_of(lines)) {
                has_counts_ = true;
                sink.event(counted_event(first.table, *total, first.line, first.approximate));
                continue;
            }
            unread_ += std::ssize(lines);
            sink.problem({.message = shorten(key.second, 80) + " has " + counted(std::ssize(lines), "count") +
                                     ", perhaps one for each day or schema, so none is used",
                          .help = "give one total for each table, with its schema",
                          .line = first.line});
        }
    }

    Side side_;
    std::vector<Count> listed_;
    std::map<std::pair<std::int64_t, std::string>, std::vector<Count>> by_table_;
    std::int64_t unread_ = 0;
    std::string asked_; ///< The table of a count that was echoed and has no heading.
    bool is_under_dashes_ = false;
    bool has_headings_ = false;
    bool has_counts_ = false;
};

/// A file that nobody called counts must look like nothing else: two columns of names and numbers could be anything.
int detect_counts(const Sample& sample) {
    if (has_export(sample, plain_schema)) {
        return score::plausible;
    }
    if (sample.side == Side::unstated) {
        return score::no;
    }
    const std::vector<std::string_view> lines = split(sample.text, '\n');
    const auto counts =
        std::ranges::count_if(lines, [](std::string_view line) { return bare_count(line).has_value(); });
    const auto blanks = std::ranges::count_if(lines, [](std::string_view line) { return trim(line).empty(); });
    const bool is_list = counts > 0 && 3 * counts >= std::ssize(lines) - blanks;
    const bool has_query = contains(sample.text, "\n--") && std::ranges::any_of(lines, [](std::string_view line) {
                               return !table_counted_by(line).empty();
                           });
    return is_list || has_query || has_export(sample, counts_schema) ? score::weak : score::no;
}

std::unique_ptr<Parser> make_counts_parser(const ParseOptions& options) {
    return std::make_unique<CountsParser>(options);
}

} // namespace

Format format() {
    return {.name = "table_counts", .detect = detect_counts, .make_parser = make_counts_parser};
}

} // namespace lostrow::formats::counts
