#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace lostrow::catalog {

/// Finds any of thousands of phrases, in any case, with `*` for a run of text. As one regular expression they would
/// take longer to compile than a whole answer may.
class Phrases {
public:
    struct Hit {
        std::size_t id = 0;
        std::size_t start = 0;
        std::size_t end = 0;
        std::size_t letters = 0; ///< Matched literally.
    };

    void add(std::string_view phrase, std::size_t id);
    /// `text` has its white space collapsed. No piece of a phrase begins at a byte that is `barred`.
    std::vector<Hit> find(std::string_view text, const std::vector<bool>& barred) const;

private:
    struct Phrase {
        std::size_t id = 0;
        std::vector<std::string> pieces;
    };

    std::unordered_map<std::uint32_t, std::vector<Phrase>> by_start_;
};

} // namespace lostrow::catalog
