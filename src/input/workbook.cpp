#include "input/workbook.hpp"

#include "input/xml_events.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/model/time.hpp"
#include "model/quoting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

namespace lostrow::input {
namespace {

enum class NumberShape : std::uint8_t { plain, date, time_of_day, date_and_time };

/// What the cells of every sheet refer to.
struct WorkbookIndex {
    std::vector<std::pair<std::string, std::string>> sheets; ///< Name and relationship id.
    std::map<std::string, std::string> parts;                ///< File names, by relationship id.
    std::vector<NumberShape> styles;
    std::vector<std::string> strings;
    bool counts_from_1904 = false;
};

std::string last_path_part(std::string_view path) {
    return std::string(path.substr(path.rfind('/') + 1));
}

/// `yyyy\-mm\-dd hh:mm`. Letters in quotes, in brackets or after a backslash are only printed.
NumberShape shape_of_format(std::string_view code) {
    bool has_date = false;
    bool has_time = false;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const char c = to_lower(code[at]);
        if (c == '"' || c == '[') {
            at = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
        }
        at += c == '\\' || c == '_' || c == '*' ? 1 : 0;
        has_date = has_date || c == 'y' || c == 'd';
        has_time = has_time || c == 'h' || c == 's';
    }
    using enum NumberShape;
    return has_date ? (has_time ? date_and_time : date) : (has_time ? time_of_day : plain);
}

NumberShape shape_of_built_in_format(std::int64_t id) {
    using enum NumberShape;
    if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47)) {
        return time_of_day;
    }
    return id == 22                                                                     ? date_and_time
           : (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? date
                                                                                        : plain;
}

/// A character that XML cannot hold is written as `_x000D_`.
std::string without_escapes(std::string_view text) {
    constexpr std::size_t length = 7;
    std::string plain;
    for (std::size_t at = text.find("_x"); at != text.npos && at + length <= text.size(); at = text.find("_x")) {
        const auto code = text[at + length - 1] == '_' ? parse_integer(text.substr(at + 2, 4), 16) : std::nullopt;
        const bool is_escape = code && *code > 0 && *code < 0x80;
        plain.append(text.substr(0, at)).push_back(is_escape ? static_cast<char>(*code) : '_');
        text.remove_prefix(at + (is_escape ? length : 1));
    }
    return plain.append(text);
}

/// Gathers a cell's value, or a shared string. Formulas and phonetic guides are no part of either.
class ValueGatherer : public XmlHandler {
public:
    void open(std::string_view name, const Attributes& /*attributes*/) override {
        in_guide_ = in_guide_ || name == "rPh";
        in_value_ = !in_guide_ && (name == "t" || name == "v");
    }
    void close(std::string_view name) override {
        in_guide_ = in_guide_ && name != "rPh";
        in_value_ = false;
    }
    void text(std::string_view piece) override { value_.append(in_value_ ? piece : ""); }

protected:
    std::string take_value() { return without_escapes(std::exchange(value_, {})); }

private:
    std::string value_;
    bool in_value_ = false;
    bool in_guide_ = false;
};

/// Reads the workbook's list of sheets, its relationships, its styles and its strings. No element is in two of them.
class IndexReader final : public ValueGatherer {
public:
    explicit IndexReader(WorkbookIndex& index) : index_(index) {}

    void open(std::string_view name, const Attributes& attributes) override {
        ValueGatherer::open(name, attributes);
        const std::int64_t format = parse_integer(attributes["numFmtId"]).value_or(0);
        if (name == "sheet") {
            index_.sheets.emplace_back(attributes["name"], attributes["id"]);
        } else if (name == "workbookPr") {
            index_.counts_from_1904 =
                index_.counts_from_1904 || attributes["date1904"] == "1" || attributes["date1904"] == "true";
        } else if (name == "Relationship") {
            index_.parts[std::string(attributes["Id"])] = last_path_part(attributes["Target"]);
        } else if (name == "numFmt") {
            formats_.try_emplace(format, shape_of_format(attributes["formatCode"]));
        } else if (name == "xf" && in_cell_styles_) {
            index_.styles.push_back(formats_.contains(format) ? formats_[format] : shape_of_built_in_format(format));
        }
        in_cell_styles_ = in_cell_styles_ || name == "cellXfs";
    }

    void close(std::string_view name) override {
        ValueGatherer::close(name);
        in_cell_styles_ = in_cell_styles_ && name != "cellXfs";
        if (name == "si") {
            index_.strings.push_back(take_value());
        }
    }

private:
    WorkbookIndex& index_;
    std::map<std::int64_t, NumberShape> formats_;
    bool in_cell_styles_ = false;
};

/// Each line is as wide as the widest so far, since a sheet does not store the empty cells at the end of a row.
class SheetReader final : public ValueGatherer {
public:
    SheetReader(const WorkbookIndex& index, Spool& csv, const std::function<void(std::size_t)>& count)
        : index_(index), csv_(csv), count_(count) {}

    void open(std::string_view name, const Attributes& attributes) override {
        ValueGatherer::open(name, attributes);
        if (name == "c") {
            type_ = attributes["t"];
            style_ = static_cast<std::size_t>(parse_integer(attributes["s"]).value_or(0));
            std::size_t stated = 0;
            for (const char c : attributes["r"].substr(0, 3)) {
                stated = c >= 'A' && c <= 'Z' ? (stated * 26) + static_cast<std::size_t>(c - 'A') + 1 : stated;
            }
            column_ = std::max(stated, column_ + 1);
        }
    }

    void close(std::string_view name) override {
        ValueGatherer::close(name);
        if (name == "c") {
            add_cell(cell_text(take_value()));
        } else if (name == "row") {
            if (!line_.empty()) {
                line_.append(width_ - filled_, ',').push_back('\n');
                count_(line_.size());
                csv_.append(line_);
            }
            line_.clear();
            column_ = 0;
            filled_ = 1;
        }
    }

private:
    void add_cell(const std::string& text) {
        if (text.empty() || column_ < filled_) {
            return;
        }
        count_(text.size()); // Each of many cells may stand for one long shared string.
        line_.append(column_ - filled_, ',');
        filled_ = column_;
        width_ = std::max(width_, column_);
        const bool needs_quotes = text.find_first_of(",\"\n\r;|\t") != text.npos;
        line_.append(needs_quotes ? double_quoted(text) : text);
    }

    std::string cell_text(const std::string& stored) const {
        if (type_ == "s" && !stored.empty()) {
            const auto at = static_cast<std::size_t>(parse_integer(stored).value_or(-1));
            if (at >= index_.strings.size()) {
                throw Error("a cell refers to a text that the workbook lacks", "ask for the file again, saved as CSV");
            }
            return index_.strings[at];
        }
        double number = 0;
        if ((!type_.empty() && type_ != "n") ||
            std::from_chars(stored.data(), stored.data() + stored.size(), number).ec != std::errc()) {
            return stored;
        }
        constexpr double days_to_year_10000 = 2'958'466;
        const NumberShape shape = style_ < index_.styles.size() ? index_.styles[style_] : NumberShape::plain;
        // A spreadsheet keeps 15 digits. The exponent of a longer number shows that the rest are gone.
        return shape != NumberShape::plain && number >= 0 && number < days_to_year_10000
                   ? time_text(number, shape)
                   : fmt::format("{:.15G}", number);
    }

    std::string time_text(double days, NumberShape shape) const {
        const Micros days_before_1970 = index_.counts_from_1904 ? 24'107 : 25'569;
        const Micros time = (std::llround(days * 86'400'000) * 1000) - (days_before_1970 * one_day);
        std::string text = format_time(time, time % one_second == 0 ? 0 : 3);
        const std::size_t mark = text.find('T');
        text[mark] = ' ';
        if (shape == NumberShape::time_of_day && days < 1) {
            return text.substr(mark + 1);
        }
        return shape == NumberShape::date && time % one_day == 0 ? text.substr(0, mark) : text;
    }

    const WorkbookIndex& index_;
    Spool& csv_;
    const std::function<void(std::size_t)>& count_;
    std::string line_;
    std::string type_;
    std::size_t style_ = 0;
    std::size_t column_ = 0; ///< From 1, as are the next two.
    std::size_t filled_ = 1;
    std::size_t width_ = 1;
};

} // namespace

bool is_workbook(std::string_view head) {
    constexpr std::size_t first_name = 30;
    if (!head.starts_with("PK\x03\x04") || head.size() < first_name) {
        return false;
    }
    const auto is_first = [&](std::string_view name) { return head.substr(first_name).starts_with(name); };
    return (is_first("[Content_Types].xml") || is_first("_rels/") || is_first("docProps/") || is_first("xl/")) &&
           (contains(head, "xl/workbook.xml") || contains(head, "xl/worksheets/"));
}

std::vector<Sheet> read_workbook(Archive& archive, const std::function<void(std::size_t)>& count) {
    constexpr std::size_t most_sheets = 256;
    // A sheet may come before the strings and styles that it refers to.
    std::map<std::string, Spool> waiting;
    WorkbookIndex index;
    while (const std::optional<Archive::Member> member = archive.next_member()) {
        const std::string& name = member->name;
        const bool is_sheet = name == "xl/worksheets/" + last_path_part(name) && name.ends_with(".xml");
        if (!is_sheet && name != "xl/workbook.xml" && name != "xl/_rels/workbook.xml.rels" && name != "xl/styles.xml" &&
            name != "xl/sharedStrings.xml") {
            continue;
        }
        if (waiting.size() == most_sheets) {
            throw Error("the workbook has too many sheets", "save the sheets that matter as CSV");
        }
        Spool part;
        Source source(archive, count);
        for (std::string_view chunk = source.next(); !chunk.empty(); chunk = source.next()) {
            part.append(chunk);
        }
        if (is_sheet) {
            waiting[last_path_part(name)] = std::move(part);
        } else {
            IndexReader reader(index);
            read_xml(part, reader);
        }
    }
    std::vector<Sheet> sheets;
    for (const auto& [name, id] : index.sheets) {
        if (auto part = waiting.extract(index.parts[id])) {
            auto csv = std::make_unique<Spool>();
            SheetReader reader(index, *csv, count);
            read_xml(part.mapped(), reader);
            if (csv->size() > 0) {
                sheets.push_back({name, std::move(csv)});
            }
        }
    }
    return sheets;
}

} // namespace lostrow::input
