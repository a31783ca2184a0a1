#include "lostrow/output/rows.hpp"

#include "lostrow/model/attributes.hpp"
#include "lostrow/model/text.hpp"
#include "model/quoting.hpp"
#include "output/text_table.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lostrow::output {
namespace {

bool looks_like_formula(std::string_view text) {
    if (text.starts_with('\t')) {
        return true;
    }
    text = trim_left(text);
    if (text.empty() || !contains("=+-@", text.substr(0, 1))) {
        return false;
    }
    const bool negative_number = text.front() == '-' && text.find_first_not_of("0123456789.", 1) == std::string::npos;
    return !negative_number;
}

class JsonRows final : public RowWriter {
public:
    JsonRows(Writer& out, const std::vector<std::string>& columns, bool as_array) : out_(out), as_array_(as_array) {
        for (const std::string& name : columns) {
            // A reader keeps only one of two equal keys, so a repeated name is numbered.
            std::string key = json_string(name);
            for (int repeat = 1; std::ranges::find(keys_, key) != keys_.end(); ++repeat) {
                key = json_string(fmt::format("{}:{}", name, repeat));
            }
            keys_.push_back(std::move(key));
        }
    }

    void row(Row cells) override {
        std::string object = "{";
        for (std::size_t i = 0; i < cells.size(); ++i) {
            object.append(i == 0 ? "" : ",").append(keys_[i]).append(":");
            if (cells[i].kind == Cell::Kind::text) {
                append_json_string(object, cells[i].text);
            } else {
                object.append(cells[i].kind == Cell::Kind::null ? "null" : cells[i].text);
            }
        }
        if (as_array_) {
            out_.write(started_ ? ",\n " : "[");
        }
        started_ = true;
        out_.write(terminal_safe_json(object.append(as_array_ ? "}" : "}\n")));
    }

    void finish() override {
        if (as_array_) {
            out_.line(started_ ? "]" : "[]");
        }
    }

private:
    Writer& out_;
    std::vector<std::string> keys_;
    bool as_array_;
    bool started_ = false;
};

class CsvRows final : public RowWriter {
public:
    CsvRows(Writer& out, const std::vector<std::string>& columns) : out_(out) {
        CsvRows::row(Row(columns.begin(), columns.end()));
    }

    void row(Row cells) override {
        std::string line;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            line.append(i == 0 ? "" : ",");
            line.append(cells[i].kind == Cell::Kind::number ? cells[i].text : csv_field(cells[i].text));
        }
        out_.line(line.empty() ? "\"\"" : line); // Readers skip a blank line.
    }

    void finish() override {}

private:
    Writer& out_;
};

} // namespace

Cell Cell::json(std::string value) {
    Cell cell(std::move(value));
    cell.kind = Kind::json;
    return cell;
}

std::unique_ptr<RowWriter> make_row_writer(Writer& out, RowFormat format, const Style& style,
                                           const std::vector<std::string>& columns) {
    switch (format) {
    case RowFormat::text: return make_text_table(out, style, columns);
    case RowFormat::csv: return std::make_unique<CsvRows>(out, columns);
    default: return std::make_unique<JsonRows>(out, columns, format == RowFormat::json);
    }
}

std::string csv_field(std::string_view text) {
    std::string field = (looks_like_formula(text) ? "'" : "") + terminal_safe(text, "\t\n");
    // A semicolon or a tab starts a new cell in some locales' spreadsheets.
    if (field.find_first_of(",\";\t\n") == std::string::npos) {
        return field;
    }
    return double_quoted(field);
}

} // namespace lostrow::output
