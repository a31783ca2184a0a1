#include "model/unicode.hpp"

#include "lostrow/model/error.hpp"

// Only ICU's C interface, which is the same whichever compiler built the library.
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>

namespace lostrow::unicode {
namespace {

using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

Converter open_converter(const std::string& charset) {
    UErrorCode status = U_ZERO_ERROR;
    return {charset.empty() ? nullptr : ucnv_open(charset.c_str(), &status), ucnv_close};
}

/// `write(into, room, status)` gives the length of its result, as ICU's functions do even where it did not fit.
template <class Text, class Write>
Text written_by(std::size_t likely_length, const Write& write) {
    Text text(likely_length, 0);
    for (UErrorCode status = U_BUFFER_OVERFLOW_ERROR; status == U_BUFFER_OVERFLOW_ERROR;) {
        status = U_ZERO_ERROR;
        text.resize(static_cast<std::size_t>(write(text.data(), static_cast<std::int32_t>(text.size()), &status)));
    }
    return text;
}

template <class Text>
std::int32_t length_of(const Text& text) {
    return static_cast<std::int32_t>(text.size());
}

std::u16string folded_utf16(std::string_view text) {
    const auto wide = written_by<std::u16string>(text.size(), [&](UChar* into, std::int32_t room, UErrorCode* status) {
        std::int32_t length = 0;
        u_strFromUTF8WithSub(into, room, &length, std::to_address(text.begin()), length_of(text), 0xFFFD, nullptr,
                             status);
        return length;
    });
    return written_by<std::u16string>(wide.size(), [&](UChar* into, std::int32_t room, UErrorCode* status) {
        return u_strFoldCase(into, room, wide.data(), length_of(wide), U_FOLD_CASE_DEFAULT, status);
    });
}

std::string utf8_from(std::u16string_view wide) {
    return written_by<std::string>(wide.size(), [&](char* into, std::int32_t room, UErrorCode* status) {
        std::int32_t length = 0;
        u_strToUTF8WithSub(into, room, &length, std::to_address(wide.begin()), length_of(wide), 0xFFFD, nullptr,
                           status);
        return length;
    });
}

/// ICU's own substitute is Ctrl-Z in some code pages, which nobody would see.
void write_replacement(const void* /*context*/, UConverterToUnicodeArgs* args, const char* /*bytes*/,
                       std::int32_t /*size*/, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason <= UCNV_IRREGULAR) {
        *status = U_ZERO_ERROR;
        ucnv_cbToUWriteUChars(args, u"\uFFFD", 1, 0, status);
    }
}

} // namespace

/// One stream of bytes on its way from one character set to another.
struct Conversion {
    Conversion(const std::string& from_name, const std::string& to_name)
        : from(open_converter(from_name)), to(open_converter(to_name)) {
        if (!from || !to) {
            throw Error("'" + (from ? to_name : from_name) + "' is not a character set that ICU knows", "give another");
        }
    }

    /// Fills `text`. False if a callback stopped it.
    bool run(std::string_view bytes, bool is_last) {
        const char* in = bytes.empty() ? "" : std::to_address(bytes.begin());
        const char* const end = in + bytes.size();
        text.clear();
        UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
        while (status == U_BUFFER_OVERFLOW_ERROR) {
            status = U_ZERO_ERROR;
            const std::size_t filled = text.size();
            text.resize(filled + bytes.size() + 16);
            char* out = text.data() + filled;
            ucnv_convertEx(to.get(), from.get(), &out, text.data() + text.size(), &in, end, pivot.data(), &pivot_read,
                           &pivot_written, pivot.data() + pivot.size(), 0, static_cast<UBool>(is_last), &status);
            text.resize(static_cast<std::size_t>(out - text.data()));
        }
        return U_SUCCESS(status) != 0;
    }

    Converter from;
    Converter to;
    std::array<UChar, 1024> pivot{};
    UChar* pivot_read = pivot.data();
    UChar* pivot_written = pivot.data();
    std::string text;
};

struct Decoder::State {
    Conversion conversion;

    explicit State(const std::string& charset) : conversion(charset, "UTF-8") {}
};

Decoder::Decoder(const std::string& charset) : state_(std::make_unique<State>(charset)) {
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(state_->conversion.from.get(), write_replacement, nullptr, nullptr, nullptr, &status);
}

Decoder::~Decoder() = default;

std::string_view Decoder::decode(std::string_view chunk, bool is_last) {
    state_->conversion.run(chunk, is_last);
    return state_->conversion.text;
}

bool is_charset(const std::string& name) {
    return open_converter(name) != nullptr;
}

std::optional<std::string> convert_exactly(std::string_view bytes, const std::string& from, const std::string& to) {
    Conversion there(from, to);
    Conversion back(to, from);
    const bool is_exact = there.run(bytes, true) && back.run(there.text, true) && back.text == bytes;
    return is_exact ? std::optional(std::move(there.text)) : std::nullopt;
}

Character first_character(std::string_view text) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    const auto size = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
    std::int32_t length = 0;
    UChar32 code = 0;
    U8_NEXT(bytes, length, size, code); // NOLINT: the macro is ICU's.
    return code < 0 ? Character{bytes[0], 1, false}
                    : Character{static_cast<char32_t>(code), static_cast<std::size_t>(length)};
}

std::size_t columns_of(char32_t code) {
    if (code < 0x300) { // Latin text needs no look-up, and a soft hyphen is shown.
        return 1;
    }
    const auto point = static_cast<UChar32>(code);
    if ((U_GET_GC_MASK(point) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) {
        return 0;
    }
    const std::int32_t width = u_getIntPropertyValue(point, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

std::size_t columns_of(std::string_view text) {
    std::size_t columns = 0;
    while (!text.empty()) {
        const Character character = first_character(text);
        columns += columns_of(character.code);
        text.remove_prefix(character.bytes);
    }
    return columns;
}

std::size_t bytes_that_fit(std::string_view text, std::size_t columns) {
    std::size_t bytes = 0;
    for (std::size_t used = 0; bytes < text.size();) {
        const Character character = first_character(text.substr(bytes));
        used += columns_of(character.code);
        if (used > columns) {
            break;
        }
        bytes += character.bytes;
    }
    return bytes;
}

std::string fold_case(std::string_view text) {
    return utf8_from(folded_utf16(text));
}

std::string fold_case_and_accents(std::string_view text) {
    UErrorCode loading = U_ZERO_ERROR;
    const UNormalizer2* decomposer = unorm2_getNFDInstance(&loading);
    if (U_FAILURE(loading) != 0) {
        throw std::bad_alloc();
    }
    const std::u16string folded = folded_utf16(text);
    const std::string apart =
        utf8_from(written_by<std::u16string>(folded.size(), [&](UChar* into, std::int32_t room, UErrorCode* status) {
            return unorm2_normalize(decomposer, folded.data(), length_of(folded), into, room, status);
        }));
    std::string bare;
    for (std::string_view rest = apart; !rest.empty();) {
        const Character character = first_character(rest);
        if (u_charType(static_cast<UChar32>(character.code)) != U_NON_SPACING_MARK) {
            bare.append(rest.substr(0, character.bytes));
        }
        rest.remove_prefix(character.bytes);
    }
    return bare;
}

} // namespace lostrow::unicode
