#pragma once

#include "model/unicode.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace lostrow::input {

/// How a text file spells its characters and ends its lines.
struct Encoding {
    std::size_t unit_bytes = 1; ///< 2 for UTF-16, 4 for UTF-32.
    bool big_endian = false;
    bool ends_lines_with_cr = false; ///< As Excel for the Mac once saved CSV.
    std::string code_page;           ///< One that the user stated.
};

/// Nothing for a binary file. `code_page` is passed over if the head is plainly Unicode.
std::optional<Encoding> detect_encoding(std::string_view head, const std::string& code_page = {});

/// Turns chunks that are cut anywhere into 8-bit text with no NULs.
class Decoder {
public:
    explicit Decoder(Encoding encoding);

    /// Valid until the next call, and no longer than `chunk` is.
    std::string_view decode(std::string_view chunk, bool is_last = false);
    /// What was still held at the end of the file.
    std::string_view finish();
    /// Throws Error once `decode` has met text that it cannot go on with. All before that text has been given.
    void throw_if_stopped() const;
    bool has_stopped() const { return met_narrow_text_; }
    bool dropped_nuls() const { return dropped_nuls_; }

private:
    /// Holds back UTF-16 that may yet prove to be a line of 8-bit text.
    std::string_view surely_wide(std::string_view chunk, bool is_last);
    std::string_view without_nuls(std::string_view text);

    Encoding encoding_;
    std::optional<unicode::Decoder> wide_;
    std::optional<unicode::Decoder> code_page_;
    std::string kept_;
    std::size_t nul_run_ = 0;
    bool mid_line_ = false;
    bool dropped_nuls_ = false;
    bool met_narrow_text_ = false;
    std::string undecided_;
    std::size_t decided_ = 0;  ///< The bytes at its front that the last call took.
    bool is_mid_unit_ = false; ///< At its first byte.
};

/// Makes whole lines valid UTF-8, without CRs at their ends, colour codes, or blanks that only look like blanks.
class Cleaner {
public:
    /// Valid until the next call, and no longer than `lines` is.
    std::string_view clean(std::string_view lines);
    bool met_code_page() const { return default_page_.has_value(); }

private:
    std::size_t clean_character(std::string_view text);

    std::string cleaned_;
    std::optional<unicode::Decoder> default_page_;
};

/// A file's name as valid UTF-8 on one line. `code_page` is for a name that is not UTF-8.
std::string printable_name(std::string_view name, const std::string& code_page = {});

/// ICU's name for a code page that `parse_code_page` named.
std::string charset_of(std::string code_page);

} // namespace lostrow::input
