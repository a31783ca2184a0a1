#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lostrow::input {

/// Takes off what mail programs, editors and grep put before each line. The start of the file decides what that is.
///   > > 00004120: 2024-03-05T10:15:02 ...      Line 1420: 00004120: ...      1420:00004120: ...
class PasteFilter {
public:
    explicit PasteFilter(std::string_view head = {});

    /// Takes whole lines. The result is valid until the next call, and no longer than `lines` is.
    std::string_view strip(std::string_view lines);
    /// Whether the line numbers so far show that lines were left out.
    bool skips_lines() const { return skips_lines_; }
    bool is_quoted() const { return quoted_; }
    std::vector<std::string> notes() const;

    enum class Numbering { none, editor, grep, listing };

private:
    std::string_view without_number(std::string_view line);

    bool quoted_ = false;
    bool fenced_ = false;
    std::size_t indent_ = 0;
    bool curly_quotes_ = false;
    Numbering numbering_ = Numbering::none;
    std::int64_t last_number_ = 0;
    bool skips_lines_ = false;
    std::string stripped_;
};

/// Takes off mail quoting alone, from text that is cut anywhere. A container's other prefixes are its own.
class Unquoter {
public:
    std::string unquote(std::string_view text);

private:
    enum class Place : std::uint8_t { line_start, after_mark, in_text };
    Place place_ = Place::line_start;
};

} // namespace lostrow::input
