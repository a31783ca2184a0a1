#include "lostrow/model/attributes.hpp"

#include "lostrow/model/change.hpp"
#include "lostrow/model/text.hpp"

namespace lostrow {
namespace {

constexpr bool is_plain_in_json(char c) {
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

} // namespace

void append_json_string(std::string& out, std::string_view text) {
    out += '"';
    while (!text.empty()) {
        std::size_t length = 0;
        while (length < text.size() && is_plain_in_json(text[length])) {
            ++length;
        }
        length = length > 0 ? length : utf8_length(text);
        if (length > 0) {
            out.append(text.substr(0, length));
            text.remove_prefix(length);
            continue;
        }
        const char c = text.front();
        if (c == '"' || c == '\\') {
            out.append({'\\', c});
        } else if (c == '\n' || c == '\t') {
            out.append({'\\', c == '\n' ? 'n' : 't'});
        } else if (static_cast<unsigned char>(c) < 0x80) {
            out.append("\\u00").append(to_hex(text.substr(0, 1)));
        } else {
            out.append("\xEF\xBF\xBD");
        }
        text.remove_prefix(1);
    }
    out += '"';
}

std::string json_string(std::string_view text) {
    std::string out;
    append_json_string(out, text);
    return out;
}

std::string json_array(const std::vector<std::string>& texts) {
    std::string out = "[";
    for (const std::string& text : texts) {
        append_json_string(out.append(out.size() > 1 ? "," : ""), text);
    }
    return out += ']';
}

Attributes& Attributes::text(std::string_view name, std::string_view value) {
    return json(name, json_string(value));
}

Attributes& Attributes::number(std::string_view name, std::int64_t value) {
    return json(name, std::to_string(value));
}

Attributes& Attributes::flag(std::string_view name, bool value) {
    return json(name, value ? "true" : "false");
}

Attributes& Attributes::json(std::string_view name, std::string value) {
    for (Entry& entry : entries_) {
        if (entry.name == name) {
            entry.json = std::move(value);
            return *this;
        }
    }
    entries_.push_back({std::string(name), std::move(value)});
    return *this;
}

std::string_view Attributes::find(std::string_view name) const {
    for (const Entry& entry : entries_) {
        if (entry.name == name) {
            return entry.json;
        }
    }
    return {};
}

std::string Attributes::to_json() const {
    std::string out = "{";
    for (const Entry& entry : entries_) {
        append_json_string(out.append(out.size() > 1 ? "," : ""), entry.name);
        out.append(":").append(entry.json);
    }
    return out += '}';
}

std::string to_json(const RowImage& image) {
    std::string out = "{";
    for (const ColumnValue& cell : image) {
        append_json_string(out.append(out.size() > 1 ? "," : ""), cell.column);
        out += ':';
        if (cell.value) {
            append_json_string(out, *cell.value);
        } else {
            out += "null";
        }
    }
    return out += '}';
}

} // namespace lostrow
