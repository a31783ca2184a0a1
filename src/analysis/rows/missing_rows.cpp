#include "lostrow/analysis/clusters.hpp"
#include "lostrow/formats/query_export.hpp"
#include "lostrow/input/typed.hpp"
#include "lostrow/input/walk.hpp"
#include "lostrow/model/table_name.hpp"
#include "lostrow/model/text.hpp"

#include <set>

namespace lostrow::analysis {
namespace {

constexpr std::string_view rows_file_help =
    "start with the line table,key,time and then give lines such as SALES.ORDERS,ID=7,2024-03-05 10:07";

/// Each column under the names that people give it. The first is the usual one.
const std::vector<std::string_view> table_names = {"TABLE", "TABLE_NAME", "TABLENAME"};
const std::vector<std::string_view> schema_names = {"SCHEMA",       "OWNER",       "SCHEMA_NAME", "SCHEMANAME",
                                                    "TABLE_SCHEMA", "TABLE_OWNER", "TABSCHEMA"};
const std::vector<std::string_view> key_names = {"KEY", "PK", "PRIMARY_KEY", "KEY_VALUE", "ID"};
const std::vector<std::string_view> time_names = {"TIME", "TIMESTAMP", "DATETIME", "CHANGED_AT", "CREATED_AT", "DATE"};

const formats::ExportSchema& rows_schema() {
    static const formats::ExportSchema schema{.columns = {"TABLE", "KEY", "TIME"},
                                              .identifies =
                                                  [](const formats::ExportColumns& columns) {
                                                      return !columns.first_of(table_names).empty() &&
                                                             !columns.first_of(key_names).empty() &&
                                                             !columns.first_of(time_names).empty();
                                                  },
                                              .times = time_names};
    return schema;
}

std::string_view required_cell(const formats::ExportRow& row, const std::vector<std::string_view>& names) {
    const std::string_view text = row.text(row.columns.first_of(names));
    if (text.empty()) {
        throw Error("this row has no " + lower(names.front()), std::string(rows_file_help));
    }
    return text;
}

/// Collects the rows, and the first line that is none.
class RowsFile final : public formats::ExportParser, public formats::RecordSink {
public:
    explicit RowsFile(const formats::ParseOptions& options) : ExportParser(rows_schema(), options) {}

    std::vector<MissingRow> rows;
    std::optional<Problem> first_fault;
    std::int64_t faults = 0;

private:
    void row(const formats::ExportRow& row, Record& record, RecordSink& /*sink*/) override {
        if (rows.size() == max_missing_rows) {
            throw Error({.message = "there are more than " + with_commas(max_missing_rows) + " rows",
                         .help = "pass a random sample of them: it shows the same clusters",
                         .line = row.line});
        }
        // In the list that `compare` writes, a pending row is not lost, and a row need not have a time.
        if (row.columns.has("DIFFERENCE") &&
            (row.text("DIFFERENCE") == "pending" || row.text(row.columns.first_of(time_names)).empty())) {
            return;
        }
        try {
            rows.push_back(missing_row(row));
        } catch (const Error& error) {
            note_fault(error.problem(), record);
        }
    }

    static MissingRow missing_row(const formats::ExportRow& row) {
        const std::string_view table = row.columns.has("DIFFERENCE") ? row.text(row.columns.first_of(table_names))
                                                                     : required_cell(row, table_names);
        const std::string_view key = required_cell(row, key_names);
        const input::TypedTime time = input::read_typed_time(required_cell(row, time_names), row.date_order);
        if (!time.stamp) {
            throw Error(time.problem);
        }
        if (time.date_only) {
            throw Error("this row has a date but no time of day",
                        "give the time at which the row changed at the source");
        }
        const std::string_view schema_column = row.columns.first_of(schema_names);
        const bool takes_schema = !schema_column.empty() && !table.empty() && !contains(table, ".");
        return {.table = normalize_table(std::string(takes_schema ? row.text(schema_column) : "") + "." +
                                         std::string(table)),
                .key = contains(key, "=") ? input::parse_key(key) : RowImage{{"", std::string(key)}},
                .time = moment_of(*time.stamp),
                .line = row.line,
                .is_to_the_minute = time.is_to_the_minute};
    }

    void note_fault(Problem problem, const Record& record) {
        problem.line = record.line;
        problem.excerpt = shorten(record.raw, 200);
        if (++faults == 1) {
            first_fault = std::move(problem);
        }
    }

    void record(const Record& record) override {
        if (record.kind == RecordKind::unparsed) {
            note_fault({rows.empty() && faults == 0 && record.line == 1
                            ? "this line does not name the columns table, key and time"
                            : "this line is not a table, a key and a time",
                        std::string(rows_file_help) + "; quote a key that has commas"},
                       record);
        }
    }
    void event(Event /*event*/) override {}
    void change(Change /*change*/) override {}
    void setting(Setting /*setting*/) override {}
    void problem(Problem /*problem*/) override {}
    void describe(formats::FileFacts /*facts*/) override {}
};

class RowsVisitor final : public input::Visitor {
public:
    RowsVisitor(DateOrder date_order, const Limits& limits, std::vector<input::StatedEncoding> encodings)
        : options_{.date_order = date_order, .limits = limits}, encodings_(std::move(encodings)) {}

    std::vector<MissingRow> rows;

private:
    void file(input::InputFile& file) override {
        RowsFile parser(options_);
        try {
            file.read_text([&](std::string_view chunk) { parser.feed(chunk, parser); });
            parser.finish(parser);
        } catch (const Error& error) {
            refuse(error.problem(), file.name());
        }
        if (parser.first_fault) {
            if (parser.faults > 1) {
                parser.first_fault->message += " (and " + counted(parser.faults - 1, "more bad line") + ")";
            }
            refuse(*parser.first_fault, file.name());
        }
        if (rows.size() + parser.rows.size() > max_missing_rows) {
            refuse({"there are more than " + with_commas(max_missing_rows) + " rows", "pass a random sample of them"},
                   file.name());
        }
        std::ranges::move(parser.rows, std::back_inserter(rows));
    }

    [[noreturn]] static void refuse(Problem problem, const std::string& file) {
        problem.file = file;
        throw Error(std::move(problem));
    }

    void skipped(const std::string& name, const std::string& reason) override {
        refuse({reason, std::string(rows_file_help)}, name);
    }
    void failed(const Problem& problem) override { throw Error(problem); }
    void progress(std::int64_t /*done*/, std::int64_t /*total*/) override {}
    std::string code_page(const std::string& name) const override { return input::code_page_for(encodings_, name); }

    formats::ParseOptions options_;
    std::vector<input::StatedEncoding> encodings_;
};

} // namespace

std::vector<MissingRow> read_missing_rows(const std::string& path, DateOrder date_order, const Limits& limits,
                                          const std::vector<input::StatedEncoding>& encodings) {
    RowsVisitor visitor(date_order, limits, encodings);
    input::walk({path}, limits, visitor);
    if (visitor.rows.empty()) {
        throw Error({.message = "the file lists no rows under the headings table, key and time",
                     .help = std::string(rows_file_help) + ". If compare wrote it, give compare --time-column",
                     .file = path});
    }
    // A join or a second paste repeats a row, and rows count as evidence only if each is another.
    std::set<std::tuple<std::string, std::string, Micros>> seen;
    std::erase_if(visitor.rows, [&](const MissingRow& row) {
        return !seen.emplace(lower(row.table), to_json(row.key), row.time.utc.value_or(row.time.local)).second;
    });
    return std::move(visitor.rows);
}

} // namespace lostrow::analysis
