#pragma once

#include "catalog/pattern.hpp"

#include <re2/set.h>

#include <array>
#include <map>

namespace lostrow::catalog {

struct Entry {
    const Message* message;
    const Pattern* pattern;
};

/// Finds the entry for a record, among those of one format.
class Matcher {
public:
    /// `entries` are in order of precedence.
    explicit Matcher(const std::vector<Entry>& entries);

    /// Null if there is none.
    const Entry* find(const Record& record) const;

private:
    /// Patterns that are tried in one pass.
    class Group {
    public:
        void add(const Entry& entry);
        const Entry* find(const Record& record) const;

    private:
        bool may_match(std::string_view text) const;

        std::vector<Entry> entries_;
        std::array<std::vector<std::string_view>, 256> prefixes_; ///< By first byte.
        bool all_have_prefixes_ = true;
        mutable std::once_flag once_;
        mutable std::unique_ptr<RE2::Set> set_;
    };

    const Entry* find_by_code(const Record& record) const;

    std::map<std::string_view, std::vector<Entry>> by_code_;
    Group users_;
    Group ordinary_;
    Group fallbacks_;
};

} // namespace lostrow::catalog
