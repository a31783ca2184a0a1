#include "input/documents.hpp"

#include "input/text_reader.hpp"
#include "lostrow/model/text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace lostrow::input {
namespace {

/// A mail in plain, unencoded text is read as any paste is.
bool is_encoded_mail(const std::string& text) {
    static const RE2 headers(R"(\A(?:From .*\n)?[A-Za-z][\w-]*:(?:[ \t].*)?\n(?:[A-Za-z][\w-]*:|[ \t]))");
    static const RE2 encoded(R"((?im)^content-(?:transfer-encoding:\s*(?:quoted-printable|base64)|type:\s*text/html))");
    return RE2::PartialMatch(text, headers) && RE2::PartialMatch(text, encoded);
}

bool is_web_page(const std::string& text) {
    static const RE2 start(R"((?is)\A\s*(?:(?:<\?xml.*?\?>|<!--.*?-->)\s*)*)"
                           R"(<(?:!doctype html|html|head|meta|body|pre|table|div|span|p)[\s>])");
    return RE2::PartialMatch(text, start);
}

std::optional<Problem> unopened_text(std::string_view head) {
    // Most files fail this first test, which spares them being decoded.
    constexpr std::size_t opening_bytes = 200;
    const std::optional<Encoding> encoding = head.substr(0, opening_bytes).find_first_of("<:") == std::string_view::npos
                                                 ? std::nullopt
                                                 : detect_encoding(head);
    const std::string text = encoding ? unfiltered_sample(*encoding, head) : "";
    if (is_encoded_mail(text)) {
        return Problem{"a saved mail", "save its attachments, or paste its text into a file, and pass those"};
    }
    if (is_web_page(text)) {
        return Problem{"a web page (HTML)", "if it shows a log or a table, copy that into a text file, and pass it"};
    }
    return std::nullopt;
}

/// Empty if it is no zip.
std::string_view first_member_of_zip(std::string_view head) {
    constexpr std::size_t name_offset = 30;
    return head.starts_with("PK\x03\x04") && head.size() > name_offset ? head.substr(name_offset, 100) : "";
}

} // namespace

Problem unopened_spreadsheet() {
    return {"a spreadsheet", "save each sheet as CSV (File > Save As > CSV UTF-8), and pass that"};
}

std::optional<Problem> unopened_document(std::string_view head) {
    if (head.starts_with("\xD0\xCF\x11\xE0")) {
        return Problem{"an Office or Outlook file",
                       "save a sheet as CSV (File > Save As > CSV UTF-8), and the rest as plain text"};
    }
    if (head.starts_with("%PDF-")) {
        return Problem{"a PDF", "ask for the file that it was printed from"};
    }
    if (head.starts_with("{\\rtf1")) {
        return Problem{"a rich text document", "save it as plain text"};
    }
    if (head.starts_with("\x89PNG\r\n") || head.starts_with("\xFF\xD8\xFF")) {
        return Problem{"a picture", "if it shows a log or a query, ask for that as text"};
    }
    // An Office document is a zip whose first member has one of a few names.
    static constexpr std::array<std::string_view, 6> parts = {
        "[Content_Types].xml", "_rels/", "docProps/", "xl/", "word/", "mimetypeapplication/vnd.oasis"};
    const std::string_view first = first_member_of_zip(head);
    if (std::ranges::none_of(parts, [&](std::string_view name) { return first.starts_with(name); })) {
        return unopened_text(head);
    }
    const bool has_sheets = contains(head, "xl/workbook") || contains(head, "xl/worksheets/") ||
                            contains(first, "opendocument.spreadsheet");
    return has_sheets
               ? unopened_spreadsheet()
               : Problem{"an Office document", "save its text as plain text, or its table as CSV, and pass that"};
}

bool is_java_archive(std::string_view head) {
    return first_member_of_zip(head).starts_with("META-INF/");
}

std::optional<Problem> split_archive(std::string_view name) {
    static const RE2 part(R"((?i)\.(?:(?:zip|7z|tar|tgz|gz|xz|zst|bz2)\.(?:\d{3}|(?:part-?)?a[a-z])|z\d\d)$)");
    if (!RE2::PartialMatch(name, part)) {
        return std::nullopt;
    }
    return Problem{"it is one part of a split archive",
                   "put all the parts in one folder, unpack the first with 7-Zip or join them, and pass the result"};
}

bool is_first_of_numbered_parts(std::string_view name) {
    return name.ends_with(".001");
}

std::optional<Problem> last_part_of_zip(std::string_view name) {
    if (!lower(name).ends_with(".zip")) {
        return std::nullopt;
    }
    return Problem{"named as a zip, but it does not begin as one, so it may be the last part of a split archive",
                   "put it in one folder with its .z01 and other parts, unpack it with 7-Zip, and pass the result"};
}

} // namespace lostrow::input
