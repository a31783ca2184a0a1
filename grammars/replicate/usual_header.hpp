#pragma once

#include "grammars/replicate/task_log_header.hpp"

#include <array>

/// The header as a server writes it, with or without the fraction, and with each part at a fixed place:
///   00004120: 2024-03-05T10:15:09:120455 [TARGET_APPLY    ]E:
/// `parse_header` gives the same parts, in four times as long. The loops here have a fixed count and no branch, so
/// that compilers use vector instructions.
namespace lostrow::grammars::task_log {

inline constexpr std::size_t row_bytes = 16;

/// Sixteen bytes of text, in which `0` stands for any digit and `?` for any byte.
class Layout {
public:
    constexpr explicit Layout(std::string_view text) {
        for (std::size_t i = 0; i < row_bytes; ++i) {
            lowest_[i] = static_cast<unsigned char>(text[i]);
            range_[i] = text[i] == '?' ? 255 : (text[i] == '0' ? 9 : 0);
        }
    }

    bool fits(const char* bytes) const {
        unsigned char misfits = 0;
        for (std::size_t i = 0; i < row_bytes; ++i) {
            misfits |= static_cast<unsigned char>(bytes[i] - lowest_[i]) > range_[i] ? 1 : 0;
        }
        return misfits == 0;
    }

private:
    std::array<unsigned char, row_bytes> lowest_{};
    std::array<unsigned char, row_bytes> range_{};
};

/// The length of a name that blanks pad to sixteen bytes; 0 if the bytes are anything else. Reads seventeen.
inline std::size_t padded_name_length(const char* bytes) {
    const auto within = [](char byte, char low, unsigned char range) -> unsigned char {
        return static_cast<unsigned char>(byte - low) <= range ? 1 : 0;
    };
    unsigned char length = 0;
    unsigned char misfits = 0;
    for (std::size_t i = 0; i < row_bytes; ++i) {
        const unsigned char is_name = within(bytes[i], 'A', 25) | within(bytes[i], '0', 9) | within(bytes[i], '_', 0);
        const unsigned char is_padding =
            within(bytes[i], ' ', 0) & (within(bytes[i + 1], ' ', 0) | within(bytes[i + 1], ']', 0));
        length += is_name;
        misfits |= (is_name | is_padding) ^ 1U;
    }
    return misfits == 0 && length >= 2 && is_capital(bytes[0]) ? length : 0;
}

/// False if the line starts in any other way, and then `header` is as it was.
inline bool parse_usual_header(std::string_view line, Header& header) {
    static constexpr Layout thread_and_year("00000000: 0000-0");
    static constexpr Layout rest_of_time("0-00T00:00:00???");
    static constexpr Layout with_fraction("0:00:00:000000 [");
    constexpr std::size_t time_end = 29;
    constexpr std::size_t longest = 57;
    const char* const at = std::to_address(line.begin());
    if (line.size() < longest || !thread_and_year.fits(at) || !rest_of_time.fits(at + row_bytes)) {
        return false;
    }
    const bool has_fraction = with_fraction.fits(at + 22);
    const char* const name = at + time_end + (has_fraction ? 9 : 2);
    const char* const level = name + row_bytes + 1;
    const std::size_t length = padded_name_length(name);
    if (length == 0 || name[-2] != ' ' || name[-1] != '[' || level[-1] != ']' || !is_severity(level[0]) ||
        level[1] != ':') {
        return false;
    }
    header.thread = {at, 8};
    header.time = {at + 10, time_end - 10};
    header.fraction = has_fraction ? std::string_view(at + time_end + 1, 6) : std::string_view();
    header.component = {name, length};
    header.severity = {level, 1};
    header.message = {level + 2, std::to_address(line.end())};
    return true;
}

} // namespace lostrow::grammars::task_log
