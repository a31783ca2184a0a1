#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lostrow::input {

/// `--encoding GLOB=NAME`: the code page of files that are not UTF-8 or UTF-16. An empty glob is about every file.
struct StatedEncoding {
    std::string glob;
    std::string code_page;
};

/// `CP1251` for `1251` or `cp1251`. Throws Error for one that the system cannot convert, or that does not extend ASCII.
std::string parse_code_page(std::string_view typed);

/// The last that names the file, or else the last with no glob. Empty if there is none.
std::string code_page_for(const std::vector<StatedEncoding>& stated, std::string_view file);

} // namespace lostrow::input
