#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string>
#include <string_view>

namespace lostrow::platform {

/// Half a surrogate pair becomes U+FFFD.
inline std::string utf8_of(std::wstring_view wide) {
    std::string text(3 * wide.size(), '\0');
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                         static_cast<int>(text.size()), nullptr, nullptr);
    text.resize(static_cast<std::size_t>(size));
    return text;
}

} // namespace lostrow::platform
