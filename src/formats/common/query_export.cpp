#include "lostrow/formats/query_export.hpp"

#include "formats/common/export_scanner.hpp"
#include "lostrow/formats/date_order.hpp"
#include "lostrow/input/typed.hpp"
#include "lostrow/model/text.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace lostrow::formats {
namespace {

/// Every row has a number. So can the signature under a pasted export, but that has no time and no SQL.
bool may_be_a_row(std::string_view line, bool is_set_apart) {
    static const RE2 time_or_sql(R"(\d:\d\d:\d|=\s*[\d']|\('|'\)|(?i:values)\s*\()");
    return is_set_apart ? RE2::PartialMatch(line, time_or_sql) : std::ranges::any_of(line, is_digit);
}

} // namespace

std::optional<std::size_t> ExportColumns::index(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - names.begin()));
}

std::string_view ExportColumns::first_of(std::span<const std::string_view> wanted) const {
    const auto found = std::ranges::find_if(wanted, [&](std::string_view name) { return has(name); });
    return found == wanted.end() ? std::string_view() : *found;
}

bool ExportColumns::has_all(std::initializer_list<std::string_view> wanted) const {
    return std::ranges::all_of(wanted, [&](std::string_view name) { return has(name); });
}

bool ExportColumns::has_any(std::initializer_list<std::string_view> wanted) const {
    return std::ranges::any_of(wanted, [&](std::string_view name) { return has(name); });
}

std::string_view ExportRow::text(std::string_view column) const {
    const auto index = columns.index(column);
    return index && cells[*index] ? trim(*cells[*index]) : std::string_view();
}

std::optional<std::int64_t> ExportRow::integer(std::string_view column) const {
    const std::optional<std::int64_t> plain = parse_integer(text(column));
    return plain || text(column).empty() ? plain : input::read_count(text(column));
}

std::optional<Stamp> ExportRow::time(std::string_view column) const {
    return read_written_time(text(column), date_order);
}

bool is_rounded(std::string_view cell) {
    const std::size_t exponent = cell.find("E+");
    if (exponent == std::string_view::npos) {
        return cell.size() >= 3 && cell.find_first_not_of('#') == std::string_view::npos;
    }
    return exponent > 0 && cell.find_first_not_of("-0123456789.,") == exponent &&
           parse_integer(cell.substr(exponent + 2)).has_value();
}

bool has_export(const Sample& sample, const ExportSchema& schema) {
    // Headings come early, except in a spool of several queries.
    constexpr std::size_t opening_bytes = std::size_t{16} << 10;
    constexpr std::size_t opening_lines = 60;
    constexpr std::size_t spool_lines = 5'000;
    const bool is_spool = contains(sample.text.substr(0, opening_bytes), "\n---");
    exports::Scanner scanner(schema, {});
    std::string_view rest = sample.text;
    for (std::size_t lines = is_spool ? spool_lines : opening_lines; lines > 0 && !rest.empty(); --lines) {
        const std::string_view line = take_line(rest);
        scanner.add(line);
    }
    scanner.finish();
    while (scanner.results() == 0 && scanner.next()) {
    }
    return scanner.results() > 0;
}

/// Hands the scanner's items to the parser, holding them back while the order of day and month is open.
class ExportParser::Delivery {
public:
    Delivery(ExportParser& parser, const ExportSchema& schema, const ParseOptions& options)
        : scanner(schema, options.limits), parser_(parser), schema_(schema), dates_(options.date_order) {}

    void deliver(bool at_end, RecordSink& sink) {
        while (std::optional<exports::Item> item = refused_ ? std::nullopt : scanner.next()) {
            observe_dates(*item);
            held_bytes_ += (2 * item->raw.size()) + sizeof(*item) + (item->cells.size() * sizeof(std::string));
            held_.push_back(std::move(*item));
            if (!dates_.is_waiting() || held_bytes_ > most_bytes_awaiting_a_date) {
                release(sink);
            }
        }
        if (at_end && !refused_) {
            release(sink);
        }
    }

    bool lacks_headings() const { return scanner.results() == 0 && !schema_.may_have_no_headings; }

    void report_unread_rows(RecordSink& sink) const {
        if (unread_rows_ > 0) {
            sink.describe({.attrs = Attributes().number("unread_rows", unread_rows_)});
            sink.problem({.message = counted(unread_rows_, "row") + " could not be read, from this line on",
                          .help = "export the query again as CSV with quotes, and attach the file unopened",
                          .line = first_unread_line_});
        }
    }

    exports::Scanner scanner;

private:
    void observe_dates(const exports::Item& item) {
        for (std::size_t i = 0; item.result && i < item.cells.size(); ++i) {
            const std::string& name = item.result->layout->columns.names[i];
            if (item.cells[i] && std::ranges::any_of(schema_.times, [&](auto end) { return name.ends_with(end); })) {
                dates_.observe(trim(*item.cells[i]), item.line);
            }
        }
    }

    void release(RecordSink& sink) {
        refused_ = true;
        if (dates_.is_waiting()) {
            dates_.settle();
        }
        for (const exports::Item& item : held_) {
            pass_on(item, sink);
        }
        refused_ = false;
        held_.clear();
        held_bytes_ = 0;
    }

    void pass_on(const exports::Item& item, RecordSink& sink) {
        Record record = {.kind = item.kind, .line = item.line, .text = item.raw, .raw = item.raw};
        if (const exports::Result* result = item.result.get()) {
            parser_.row({result->layout->columns, item.cells, item.line, result->number, result->query, dates_.order()},
                        record, sink);
        } else {
            parser_.other_line(record, sink);
        }
        if (record.kind == RecordKind::unparsed && item.is_under_headings && may_be_a_row(item.raw, after_blank_) &&
            unread_rows_++ == 0) {
            first_unread_line_ = record.line;
        }
        after_blank_ = trim(item.raw).empty() || (after_blank_ && record.kind == RecordKind::unparsed);
        sink.record(record);
    }

    ExportParser& parser_;
    const ExportSchema& schema_;
    DateOrderFinder dates_;
    std::vector<exports::Item> held_;
    std::size_t held_bytes_ = 0;
    bool after_blank_ = false;
    std::int64_t unread_rows_ = 0;
    std::int64_t first_unread_line_ = 0;
    bool refused_ = false; ///< Stays set after a throw, so that `finish` passes nothing on twice.
};

ExportParser::ExportParser(const ExportSchema& schema, const ParseOptions& options)
    : LineParser(options.limits), delivery_(std::make_unique<Delivery>(*this, schema, options)) {}

ExportParser::~ExportParser() = default;

void ExportParser::line(std::string_view text, std::int64_t /*number*/, RecordSink& sink) {
    delivery_->scanner.add(text);
    delivery_->deliver(false, sink);
}

void ExportParser::end(RecordSink& sink) {
    delivery_->scanner.finish();
    delivery_->deliver(true, sink);
    if (delivery_->lacks_headings()) {
        sink.problem({.message = "no line names the columns that this format needs",
                      .help = "export the query again, with its column headings"});
    }
    if (reports_unread_rows()) {
        delivery_->report_unread_rows(sink);
    }
    end_of_export(sink);
}

} // namespace lostrow::formats
