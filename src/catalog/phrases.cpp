#include "catalog/phrases.hpp"

#include "lostrow/model/text.hpp"

namespace lostrow::catalog {
namespace {

constexpr std::size_t phrase_key_length = 3;
constexpr std::size_t longest_wildcard = 300;

std::uint32_t phrase_key(std::string_view start) {
    std::uint32_t key = 1;
    for (const char c : start.substr(0, phrase_key_length)) {
        key = key << 8U | static_cast<unsigned char>(c);
    }
    return key;
}

/// Where the last piece ends, or `npos`.
std::size_t end_of_pieces(const std::vector<std::string>& pieces, std::string_view text, std::size_t start,
                          const std::vector<bool>& barred) {
    if (!text.substr(start).starts_with(pieces.front())) {
        return std::string_view::npos;
    }
    std::size_t end = start + pieces.front().size();
    for (std::size_t i = 1; i < pieces.size() && end != std::string_view::npos; ++i) {
        const std::string_view reach = text.substr(0, end + longest_wildcard + pieces[i].size());
        std::size_t at = reach.find(pieces[i], end);
        while (at != std::string_view::npos && barred[at]) {
            at = reach.find(pieces[i], at + 1);
        }
        end = at == std::string_view::npos ? at : at + pieces[i].size();
    }
    // `error 13` is not `error 1396`.
    const bool splits_number = end < text.size() && is_digit(text[end - 1]) && is_digit(text[end]);
    return splits_number ? std::string_view::npos : end;
}

} // namespace

void Phrases::add(std::string_view phrase, std::size_t id) {
    const std::string plain = lower(collapse_spaces(phrase));
    Phrase added{id, {}};
    for (const std::string_view written : split(plain, '*')) {
        // A run may be empty, and then the blanks on its two sides are one.
        const bool shares_blank = added.pieces.empty() || added.pieces.back().ends_with(' ');
        if (const std::string_view piece = shares_blank ? trim_left(written) : written; !piece.empty()) {
            added.pieces.emplace_back(piece);
        }
    }
    if (!added.pieces.empty()) {
        by_start_[phrase_key(added.pieces.front())].push_back(std::move(added));
    }
}

std::vector<Phrases::Hit> Phrases::find(std::string_view text, const std::vector<bool>& barred) const {
    const std::string plain = lower(text);
    std::vector<Hit> hits;
    for (std::size_t at = 0; at < plain.size(); ++at) {
        // A capital after a digit or a small letter begins a word too: `use_alternate = 0Not able`.
        const bool is_inside_word = at > 0 && is_alphanumeric(text[at - 1]) && is_alphanumeric(text[at]) &&
                                    (text[at] == plain[at] || text[at - 1] != plain[at - 1]);
        if (is_inside_word || barred[at] || text[at] == ' ') {
            continue;
        }
        for (std::size_t length = 1; length <= std::min(phrase_key_length, plain.size() - at); ++length) {
            const auto found = by_start_.find(phrase_key(std::string_view(plain).substr(at, length)));
            for (std::size_t i = 0; found != by_start_.end() && i < found->second.size(); ++i) {
                const Phrase& phrase = found->second[i];
                if (const std::size_t end = end_of_pieces(phrase.pieces, plain, at, barred); end != std::string::npos) {
                    hits.push_back({phrase.id, at, end, join(phrase.pieces, "").size()});
                }
            }
        }
    }
    return hits;
}

} // namespace lostrow::catalog
