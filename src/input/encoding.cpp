#include "input/encoding.hpp"

#include "lostrow/model/error.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace lostrow::input {
namespace {

constexpr const char* default_code_page = "windows-1252";
/// A run of NULs this long is a block that a crashed host never wrote. What follows it is a new line.
constexpr std::size_t unwritten_block_bytes = 16;

unsigned char byte_at(std::string_view text, std::size_t at) {
    return static_cast<unsigned char>(text[at]);
}

constexpr bool needs_cleaning(unsigned char byte) {
    return byte >= 0x80 || byte == '\r' || byte == 0x1A || byte == 0x1B;
}

/// The position of the first byte that needs cleaning, or the size.
std::size_t plain_prefix(std::string_view text) {
    constexpr std::size_t stride = 64;
    const auto* const bytes = reinterpret_cast<const unsigned char*>(text.data());
    const std::size_t size = text.size();
    std::size_t at = 0;
    // No branch and a fixed count, so that compilers use vector instructions.
    for (; at + stride <= size; at += stride) {
        unsigned char marks = 0;
        for (std::size_t i = 0; i < stride; ++i) {
            const unsigned char byte = bytes[at + i];
            marks |= static_cast<unsigned char>(byte | (byte == '\r' ? 0x80 : 0) | ((byte | 1) == 0x1B ? 0x80 : 0));
        }
        if (marks >= 0x80) {
            break;
        }
    }
    while (at < size && !needs_cleaning(bytes[at])) {
        ++at;
    }
    return at;
}

/// The length of a terminal's colour or erase code, such as `ESC[01;31m`; otherwise 0.
std::size_t colour_code_length(std::string_view text) {
    const std::size_t end = text.substr(0, 32).find_first_not_of("0123456789;?", 2);
    const bool is_code =
        text.starts_with("\x1B[") && end != std::string_view::npos && std::strchr("mKhl", text[end]) != nullptr;
    return is_code ? end + 1 : 0;
}

/// Text has few control characters. A run of NULs counts as one, and those between the letters of UTF-16 that was
/// appended to an 8-bit file count as none.
bool looks_like_text(std::string_view head) {
    constexpr std::size_t enough = 2048;
    constexpr std::size_t header_bytes = 64;
    std::size_t seen = 0;
    std::size_t odd = 0;
    for (std::size_t at = 0; at < head.size() && seen < enough; ++at, ++seen) {
        const unsigned char byte = byte_at(head, at);
        if (byte == 0) {
            const std::size_t end = std::min(head.find_first_not_of('\0', at), head.size());
            const bool between_letters = end == at + 1 && at >= 2 && head[at - 2] == '\0';
            odd += between_letters || end == head.size() ? 0 : 1;
            at = end - 1;
        } else if (byte < 0x20 && (byte < '\a' || byte > '\r') && byte != 0x1A && byte != 0x1B) {
            ++odd;
        }
        if (seen == header_bytes && odd > header_bytes / 8) {
            return false; // A binary header, whatever text follows it.
        }
    }
    return odd * 25 <= seen;
}

/// Such a CSV still has LFs inside its quoted fields.
bool ends_lines_with_cr(std::string_view text) {
    const std::size_t cr = text.substr(0, text.find('\n')).find('\r');
    return cr != std::string_view::npos && text.find_first_not_of('\r', cr) != std::string_view::npos &&
           text.find("\r\n") == std::string_view::npos &&
           std::ranges::count(text, '\r') >= std::ranges::count(text, '\n');
}

/// The head may stop inside a character, so only whole lines are judged.
bool is_plainly_utf8(std::string_view head) {
    const std::string_view lines = head.substr(0, head.rfind('\n'));
    return head.starts_with("\uFEFF") || (!is_ascii(lines) && is_utf8(lines));
}

Encoding wide_encoding(std::string_view head) {
    if (head.starts_with({"\xFF\xFE\0\0", 4}) || head.starts_with({"\0\0\xFE\xFF", 4})) {
        return {4, head[0] == '\0'};
    }
    if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
        return {2, head[0] == '\xFE'};
    }
    // With no mark, UTF-16 shows in the zero half of each Latin letter.
    head = head.substr(0, 1024);
    std::array<std::size_t, 2> zero_halves{};
    std::size_t units = 0;
    for (std::size_t at = 0; head.find('\0') != std::string_view::npos && at + 1 < head.size(); at += 2) {
        if (head[at] != '\0' || head[at + 1] != '\0') {
            ++units;
            zero_halves[0] += head[at] == '\0' ? 1 : 0;
            zero_halves[1] += head[at + 1] == '\0' ? 1 : 0;
        }
    }
    const auto [fewer, more] = std::minmax(zero_halves[0], zero_halves[1]);
    return more * 10 > units * 7 && fewer * 20 <= units ? Encoding{2, zero_halves[0] > zero_halves[1]} : Encoding{};
}

struct WideEnd {
    std::size_t at = 0;
    bool is_narrow_line = false; ///< If not, one may still turn out to begin there.
};

/// Seeks a line of 8-bit text in UTF-16, as `cmd /c type b >> a` leaves it. In UTF-16 a blank has a NUL, and kana read
/// as `B0D0F0`.
WideEnd end_of_wide_text(std::string_view wide) {
    constexpr std::size_t shortest_line = 24;
    constexpr std::size_t longest_line = 65536;
    std::size_t start = 0;
    for (std::size_t at = 0; at < wide.size(); ++at) {
        if (wide[at] == '\0' || at - start >= longest_line) {
            start = at + 1;
        } else if (wide[at] == '\n' && at - start >= shortest_line) {
            const std::string_view line = wide.substr(start, at - start);
            if (std::ranges::count(line, ' ') + std::ranges::count(line, ',') >= 2 &&
                std::ranges::count_if(line, is_alphanumeric) * 2 > std::ssize(line) &&
                std::ranges::count(line, '0') * 3 < std::ssize(line) && is_ascii(line.substr(1))) {
                return {start, true};
            }
            start = at + 1;
        }
    }
    return {start, false};
}

} // namespace

std::optional<Encoding> detect_encoding(std::string_view head, const std::string& code_page) {
    Encoding encoding = wide_encoding(head);
    Decoder decoder(encoding);
    const std::string_view text = encoding.unit_bytes == 1 ? head : decoder.decode(head.substr(0, 32768), true);
    if (!looks_like_text(text)) {
        return std::nullopt;
    }
    encoding.ends_lines_with_cr = ends_lines_with_cr(text);
    if (!code_page.empty() && encoding.unit_bytes == 1 && !is_plainly_utf8(head)) {
        encoding.code_page = code_page;
    }
    return encoding;
}

Decoder::Decoder(Encoding encoding) : encoding_(std::move(encoding)) {
    if (encoding_.unit_bytes > 1) {
        wide_.emplace(std::string(encoding_.unit_bytes == 2 ? "UTF-16" : "UTF-32") +
                      (encoding_.big_endian ? "BE" : "LE"));
    } else if (!encoding_.code_page.empty()) {
        code_page_.emplace(charset_of(encoding_.code_page));
    }
}

void Decoder::throw_if_stopped() const {
    if (met_narrow_text_) {
        throw Error("the file is UTF-16 up to here, and 8-bit text was added to it, so reading stopped there",
                    "ask for the files that were joined, each by itself");
    }
}

std::string_view Decoder::surely_wide(std::string_view chunk, bool is_last) {
    if (met_narrow_text_) {
        return {};
    }
    undecided_.erase(0, decided_).append(chunk);
    const WideEnd end = end_of_wide_text(undecided_);
    met_narrow_text_ = end.is_narrow_line;
    is_mid_unit_ = is_mid_unit_ != (decided_ % 2 == 1);
    const bool ends_mid_unit = is_mid_unit_ != (end.at % 2 == 1);
    decided_ = end.is_narrow_line ? end.at + (ends_mid_unit ? 1 : 0) : is_last ? undecided_.size() : end.at;
    return std::string_view(undecided_).substr(0, decided_);
}

std::string_view Decoder::finish() {
    return code_page_ ? code_page_->decode("") : decode("", true);
}

std::string_view Decoder::decode(std::string_view chunk, bool is_last) {
    chunk = encoding_.unit_bytes == 2 ? surely_wide(chunk, is_last) : chunk;
    std::string_view text = without_nuls(wide_ ? wide_->decode(chunk, false) : chunk);
    if (code_page_) {
        kept_ = code_page_->decode(text, false);
        std::ranges::replace(kept_, '\x1C', '\x1A'); // ICU's tables for DOS and CJK pages give 1C for Ctrl-Z.
        text = kept_;
    }
    if (!encoding_.ends_lines_with_cr) {
        return text;
    }
    kept_ = std::string(text);
    std::ranges::replace(kept_, '\r', '\n');
    return kept_;
}

std::string_view Decoder::without_nuls(std::string_view text) {
    if (nul_run_ == 0 && text.find('\0') == std::string_view::npos) {
        mid_line_ = text.empty() ? mid_line_ : text.back() != '\n';
        return text;
    }
    dropped_nuls_ = true;
    kept_.clear();
    while (!text.empty()) {
        const std::size_t nuls = std::min(text.find_first_not_of('\0'), text.size());
        const std::string_view run = text.substr(nuls, text.find('\0', nuls) - nuls);
        text.remove_prefix(nuls + run.size());
        nul_run_ += nuls;
        if (!run.empty()) {
            const bool breaks_line = nul_run_ >= unwritten_block_bytes && mid_line_ && run[0] != '\n' && run[0] != '\r';
            kept_.append(breaks_line ? "\n" : "").append(run);
            mid_line_ = run.back() != '\n';
            nul_run_ = 0;
        }
    }
    return kept_;
}

std::string_view Cleaner::clean(std::string_view lines) {
    std::size_t plain = plain_prefix(lines);
    if (plain == lines.size()) {
        return lines;
    }
    cleaned_.clear();
    while (plain < lines.size()) {
        cleaned_.append(lines.substr(0, plain));
        lines.remove_prefix(plain);
        lines.remove_prefix(clean_character(lines));
        plain = lines.empty() || needs_cleaning(byte_at(lines, 0)) ? 0 : plain_prefix(lines);
    }
    return cleaned_.append(lines);
}

/// Appends what the start of `text` stands for, and says how many bytes that was.
std::size_t Cleaner::clean_character(std::string_view text) {
    const unsigned char byte = byte_at(text, 0);
    if (byte == '\r' || byte == 0x1A) { // 1A is the end-of-file mark that `copy a+b` leaves.
        const std::size_t end = std::min(text.find_first_not_of(text[0]), text.size());
        cleaned_.append(text.substr(0, end == text.size() || text[end] == '\n' ? 0 : end));
        return end;
    }
    if (byte == 0x1B) {
        const std::size_t length = colour_code_length(text);
        cleaned_.append(text.substr(0, length == 0 ? 1 : 0));
        return std::max<std::size_t>(length, 1);
    }
    if (const std::string_view character = text.substr(0, utf8_length(text)); !character.empty()) {
        const bool is_blank = character == "\u00A0" || character == "\u202F" || character == "\u2007";
        const bool is_invisible = character == "\uFEFF" || character == "\u200B";
        cleaned_.append(is_blank ? " " : is_invisible ? "" : character);
        return character.size();
    }
    if (text.starts_with("\xFF\xFE")) { // PowerShell appended UTF-16 to an 8-bit file.
        return 2;
    }
    // Byte by byte, because one log can hold both UTF-8 and a database client's messages in a code page.
    if (!default_page_) {
        default_page_.emplace(default_code_page);
    }
    cleaned_.append(byte == 0xA0 ? " " : default_page_->decode(text.substr(0, 1)));
    return 1;
}

std::string printable_name(std::string_view name, const std::string& code_page) {
    std::string printable(name);
    if (!is_utf8(name)) {
        printable = unicode::Decoder(code_page.empty() ? default_code_page : charset_of(code_page)).decode(name);
    }
    std::ranges::replace_if(printable, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }, '?');
    return printable;
}

} // namespace lostrow::input
