#include "input/recoder.hpp"

#include "lostrow/input/code_page.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/text.hpp"

#include <array>
#include <cerrno>
#include <cstdint>

namespace lostrow::input {
namespace {

constexpr std::string_view code_page_help =
    "give a code page such as 1250, 1251, 932 or ISO-8859-2; UTF-8 and UTF-16 are found without it";

} // namespace

Recoder::Recoder(const std::string& code_page) : converter_(iconv_open("UTF-8", code_page.c_str())) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
        throw Error("'" + code_page + "' is not a code page that this system knows", std::string(code_page_help));
    }
}

Recoder::~Recoder() {
    iconv_close(converter_);
}

std::string_view Recoder::recode(std::string_view chunk) {
    recoded_.clear();
    char* in = undecided_.append(chunk).data();
    std::size_t in_left = undecided_.size();
    for (int fault = 0; in_left > 0 && fault != EINVAL;) { // EINVAL: the next chunk completes this character.
        std::array<char, 4096> buffer{};
        char* out = buffer.data();
        std::size_t room = buffer.size();
        fault = iconv(converter_, &in, &in_left, &out, &room) == static_cast<std::size_t>(-1) ? errno : 0;
        recoded_.append(buffer.data(), out);
        if (fault == EILSEQ) {
            recoded_.append("\uFFFD");
            const std::size_t skipped = in_left > 0 ? 1 : 0;
            in += skipped;
            in_left -= skipped;
        }
    }
    undecided_.erase(0, undecided_.size() - in_left);
    return recoded_;
}

std::string_view Recoder::finish() {
    std::array<char, 64> buffer{};
    char* out = buffer.data();
    std::size_t room = buffer.size();
    iconv(converter_, nullptr, nullptr, &out, &room);
    return recoded_.assign(buffer.data(), out).append(undecided_.empty() ? "" : "\uFFFD");
}

std::string parse_code_page(std::string_view typed) {
    const std::string name = (parse_integer(trim(typed)) ? "CP" : "") + upper(trim(typed));
    constexpr std::string_view plain = "Task 'a' [1]: +-\n";
    if (name.empty() || Recoder(name).recode(plain) != plain) {
        throw Error("'" + name + "' is not a code page that extends ASCII", std::string(code_page_help));
    }
    return name;
}

std::string code_page_for(const std::vector<StatedEncoding>& stated, std::string_view file) {
    const StatedEncoding* chosen = option_for_file(stated, file);
    return chosen == nullptr ? "" : chosen->code_page;
}

} // namespace lostrow::input
