#pragma once

#include "lostrow/formats/line_parser.hpp"

#include <span>

/// Reads the result of a query, whichever client saved it: CSV and its kin, fixed-width spools, boxes and one value a
/// line. A format says which columns it knows, and gets the rows.
namespace lostrow::formats {

/// A result's column names: in upper case, with `_` for blanks, and with no quotes, alias or `NVL(...)` around them.
struct ExportColumns {
    std::vector<std::string> names;
    std::vector<std::string> written; ///< The same in their own case, for columns that the format does not know.

    std::optional<std::size_t> index(std::string_view name) const;
    bool has(std::string_view name) const { return index(name).has_value(); }
    /// The first of `wanted` that is a column; empty if none is.
    std::string_view first_of(std::span<const std::string_view> wanted) const;
    bool has_all(std::initializer_list<std::string_view> wanted) const;
    bool has_any(std::initializer_list<std::string_view> wanted) const;
};

/// What a format knows of its query. Names are in upper case.
struct ExportSchema {
    /// A heading that was cut to its column's width becomes the first of these that it begins and that is still free.
    std::vector<std::string_view> columns;
    /// Whether a result with these columns is the format's. The lines of any other result are unparsed.
    bool (*identifies)(const ExportColumns& columns) = nullptr;
    /// Columns of SQL or prose. They may hold line breaks, and the first of them separators that nobody quoted.
    std::vector<std::string_view> free_text;
    /// Columns of dates, by the ends of their names. Together they decide whether the file is day-first.
    std::vector<std::string_view> times;
    /// The format reads a bare list itself, in `other_line`, so a file with no result is no problem.
    bool may_have_no_headings = false;
    /// The columns of a delimited file with no headings, and whether the cells of its first row bear them out.
    std::vector<std::string_view> unheaded_columns;
    bool (*fits_unheaded)(const std::vector<std::optional<std::string>>& cells) = nullptr;
};

/// Valid only during the call that passes it.
struct ExportRow {
    const ExportColumns& columns;
    /// One for each column. Nothing is NULL: an empty or `NULL` cell with no quotes. Only quoted cells keep padding.
    const std::vector<std::optional<std::string>>& cells;
    std::int64_t line;
    int result;             ///< Which of the file's results, from 1. Repeated page headings do not start a new one.
    std::string_view query; ///< The statement that the client echoed above this result, if it did.
    DateOrder date_order;

    /// Trimmed. Empty for NULL, and for a column that the export does not have.
    std::string_view text(std::string_view column) const;
    /// Reads `1,200` and `1.200` too. Nothing for a number that the client rounded or hid: `1.2723E+13`, `####`.
    std::optional<std::int64_t> integer(std::string_view column) const;
    /// Nothing unless the cell has both a date and a time of day. The column must be among the schema's `times`.
    std::optional<Stamp> time(std::string_view column) const;
};

/// Whether a client or a spreadsheet rounded or hid the number that was in a cell: `1.2723E+13`, `####`.
bool is_rounded(std::string_view cell);

/// For a detector: whether the sample has a result that the schema identifies.
bool has_export(const Sample& sample, const ExportSchema& schema);

/// Passes on every line of the file: rows as messages, headings, prompts and row counts as filler, the rest as
/// unparsed. Throws Error, naming --date-order, if the file's dates can be read both ways. Rows that are not
/// understood are a problem, and the file's `unread_rows`, so that nothing is ruled out on its word.
class ExportParser : public LineParser {
public:
    /// `schema` must outlive the parser.
    ExportParser(const ExportSchema& schema, const ParseOptions& options);
    ~ExportParser() override;

protected:
    /// Makes what it can of one row. `record` holds the row's lines, and is passed on after the call: give it a time, a
    /// severity or a task, or make its kind `unparsed`. Its views may point into `row` or into the parser.
    virtual void row(const ExportRow& row, Record& record, RecordSink& sink) = 0;
    /// Sees each line that is in no row, such as an echoed command, and may change its record likewise.
    virtual void other_line(Record& /*record*/, RecordSink& /*sink*/) {}
    /// False for a result inside a log, where what follows the rows may be anything.
    virtual bool reports_unread_rows() const { return true; }
    /// After the last line.
    virtual void end_of_export(RecordSink& /*sink*/) {}

private:
    void line(std::string_view text, std::int64_t number, RecordSink& sink) final;
    void end(RecordSink& sink) final;

    class Delivery;
    std::unique_ptr<Delivery> delivery_;
};

} // namespace lostrow::formats
