#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <io.h>

#include <cstdio>
#include <string>
#include <string_view>

namespace lostrow::platform {

inline HANDLE handle_of(std::FILE* stream) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives it as a number.
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
}

/// Half a surrogate pair becomes U+FFFD.
inline std::string utf8_of(std::wstring_view wide) {
    std::string text(3 * wide.size(), '\0');
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                         static_cast<int>(text.size()), nullptr, nullptr);
    text.resize(static_cast<std::size_t>(size));
    return text;
}

} // namespace lostrow::platform
