#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

namespace lostrow::input {

/// Turns a code page's bytes, cut anywhere, into UTF-8. A byte that it does not define becomes U+FFFD.
class Recoder {
public:
    /// Throws Error if the system has no such code page.
    explicit Recoder(const std::string& code_page);
    Recoder(const Recoder&) = delete;
    Recoder& operator=(const Recoder&) = delete;
    ~Recoder();

    /// Both results are valid until the next call.
    std::string_view recode(std::string_view chunk);
    /// Some code pages hold a letter back, in case an accent follows.
    std::string_view finish();

private:
    iconv_t converter_;
    std::string undecided_;
    std::string recoded_;
};

} // namespace lostrow::input
