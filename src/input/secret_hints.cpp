#include "input/secret_hints.hpp"

#include "lostrow/model/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace lostrow::input {
namespace {

/// A word, and where its four least common letters start.
struct Hint {
    std::string_view word;
    std::size_t rare_at;
};

/// Every pattern in secret_patterns.cpp needs one of these, or an `@`. Case is ignored.
constexpr auto hint_words = std::to_array<Hint>({
    {"passw", 1},          {"passphrase", 3},     {"pwd=", 0},        {"pwd:", 0},          {"pwd ", 0},
    {"pwd\"", 0},          {"pwd'", 0},           {"pwd\\", 0},       {"pwd>", 0},          {"pwd,", 0},
    {"pwd)", 0},           {"pwd]", 0},           {"secret", 0},      {"token", 0},         {"encryptkey", 4},
    {"apikey", 1},         {"api_key", 1},        {"api-key", 1},     {"api.key", 1},       {"accesskey", 4},
    {"access_key", 5},     {"access-key", 5},     {"access.key", 5},  {"accountkey", 5},    {"account_key", 6},
    {"account.key", 6},    {"account-key", 6},    {"private", 1},     {"masterkey", 4},     {"master_key", 5},
    {"symmetric_key", 1},  {"sig=", 0},           {"signature", 1},   {"bearer ", 0},       {"authorization", 5},
    {"akia", 0},           {"asia", 0},           {".eyj", 0},        {"identified", 5},    {"sqlplus", 1},
    {"sqlldr", 1},         {"expdp", 1},          {"impdp", 1},       {"rman ", 0},         {"conn ", 1},
    {"connect ", 2},       {"mysql ", 0},         {"mysqldump ", 0},  {"curl ", 0},         {" -p ", 0},
    {"\t-p ", 0},          {"\n-p ", 0},          {"pass=", 1},       {"\"pass", 0},        {"kennwort", 2},
    {"dbencryption", 0},   {"user.info", 3},      {"user_info", 3},   {"encryptionkey", 8}, {"encryption_key", 9},
    {"encryption.key", 9}, {"encryption-key", 9}, {"saskey", 1},      {"sas_key", 2},       {"sas.key", 2},
    {"sas-key", 2},        {"attach to ", 4},     {"senha", 1},       {"contrase", 4},      {"policykey", 4},
    {"policy_key", 5},     {"storagekey", 5},     {"storage_key", 6}, {"priv_key", 2},
});

constexpr unsigned slot_bits = 16;
constexpr std::uint32_t three_bytes = std::endian::native == std::endian::little ? 0x00FFFFFFU : 0xFFFFFF00U;

/// Where the three bytes at `at` belong in the table, in either case. Reads four.
[[gnu::always_inline]] inline std::uint32_t slot_of(const char* at) {
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, at, sizeof bytes);
    return ((bytes & (three_bytes & 0xDFDFDFDFU)) * 0x9E3779B1U) >> (32 - slot_bits);
}

/// Four letters hold three at an even position, so looking at every other position misses no word.
/// A slot holds a mask of the hints that lead to it, folded to eight bits.
const unsigned char* hint_slots() {
    static const auto slots = [] {
        std::array<unsigned char, std::size_t{1} << slot_bits> table{};
        for (std::size_t i = 0; i < hint_words.size(); ++i) {
            const std::string rare = std::string(hint_words[i].word.substr(hint_words[i].rare_at, 4)) + ' ';
            table[slot_of(rare.data())] |= 1U << (i % 8);
            table[slot_of(rare.data() + 1)] |= 1U << (i % 8);
        }
        return table;
    }();
    return slots.data();
}

bool hint_starts_at(std::string_view text, std::size_t at, std::string_view word) {
    return at < text.size() && to_lower(text[at]) == word[0] && starts_with_ignoring_case(text.substr(at), word);
}

/// The last byte of the hint whose rare letters lie over `at`; otherwise `npos`.
std::size_t hint_over(std::string_view text, std::size_t at, unsigned mask) {
    for (; mask != 0; mask &= mask - 1) {
        for (auto i = static_cast<std::size_t>(std::countr_zero(mask)); i < hint_words.size(); i += 8) {
            const Hint& hint = hint_words[i];
            for (const std::size_t start : {at - hint.rare_at, at - hint.rare_at - 1}) {
                if (hint_starts_at(text, start, hint.word)) {
                    return start + hint.word.size() - 1;
                }
            }
        }
    }
    return std::string_view::npos;
}

} // namespace

SecretHints::SecretHints(std::string_view lines) : text_(lines), word_(find_word(0)), login_(find_login(0)) {}

std::size_t SecretHints::find(std::size_t from) {
    word_ = word_ < from ? find_word(from) : word_;
    login_ = login_ < from ? find_login(from) : login_;
    return std::min(word_, login_);
}

std::size_t SecretHints::find_word(std::size_t from) const {
    if (hint_starts_at(text_, from, "-p ")) {
        return from;
    }
    const unsigned char* const slots = hint_slots();
    const char* const bytes = text_.data();
    const std::size_t size = text_.size();
    for (std::size_t at = from; at + 3 <= size;) {
        while (at + 10 <= size && (slots[slot_of(bytes + at)] | slots[slot_of(bytes + at + 2)] |
                                   slots[slot_of(bytes + at + 4)] | slots[slot_of(bytes + at + 6)]) == 0) {
            at += 8;
        }
        for (const std::size_t end = at + 8; at < end && at + 3 <= size; at += 2) {
            const char three[4] = {bytes[at], bytes[at + 1], bytes[at + 2]};
            const unsigned mask = slots[slot_of(three)];
            const std::size_t found = mask == 0 ? std::string_view::npos : hint_over(text_, at, mask);
            if (found != std::string_view::npos) {
                return found;
            }
        }
    }
    return std::string_view::npos;
}

/// `user/password@db` and `//user:password@host`, but not `[2024/03/05@10:07:00`, which starts each line of some logs.
std::size_t SecretHints::find_login(std::size_t from) const {
    for (std::size_t at = text_.find('@', from); at != std::string_view::npos; at = text_.find('@', at + 1)) {
        const bool follows_date = at >= 11 && text_[at - 11] == '[' && text_[at - 6] == '/' && text_[at - 3] == '/' &&
                                  is_digit(text_[at - 10]) && !contains(text_.substr(at - 11, 11), "\n");
        if (!follows_date) {
            return at;
        }
    }
    return std::string_view::npos;
}

} // namespace lostrow::input
