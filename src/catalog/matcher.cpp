#include "catalog/matcher.hpp"

#include <algorithm>
#include <ranges>

namespace lostrow::catalog {
namespace {

bool is_for_level_of(const Record& record, const Entry& entry) {
    return std::ranges::count(entry.message->severities, record.severity) > 0;
}

} // namespace

void Matcher::Group::add(const Entry& entry) {
    entries_.push_back(entry);
    const std::string& prefix = entry.pattern->literal_prefix();
    if (prefix.empty()) {
        all_have_prefixes_ = false;
    } else {
        prefixes_[static_cast<unsigned char>(prefix[0])].emplace_back(prefix);
    }
}

/// Most of a verbose log starts like no pattern at all, and is turned away here without RE2.
bool Matcher::Group::may_match(std::string_view text) const {
    if (!all_have_prefixes_ || text.empty()) {
        return !all_have_prefixes_;
    }
    return std::ranges::any_of(prefixes_[static_cast<unsigned char>(text[0])],
                               [&](std::string_view prefix) { return text.starts_with(prefix); });
}

const Entry* Matcher::Group::find(const Record& record) const {
    if (!may_match(record.text)) {
        return nullptr;
    }
    std::call_once(once_, [this] {
        auto set = std::make_unique<RE2::Set>(pattern_options(), RE2::ANCHOR_START);
        const auto added = [&](const Entry& entry) { return set->Add(entry.pattern->expanded(), nullptr) >= 0; };
        if (std::ranges::all_of(entries_, added) && set->Compile()) {
            set_ = std::move(set);
        }
    });
    const auto suits = [&](const Entry& entry) {
        return is_for_level_of(record, entry) && (!entry.message->needs_code || !record.code.empty());
    };

    thread_local std::vector<int> hits;
    RE2::Set::ErrorInfo error{RE2::Set::kNotCompiled};
    if (set_ && (set_->Match(record.text, &hits, &error) || error.kind == RE2::Set::kNoError)) {
        std::ranges::sort(hits);
        const auto best = std::ranges::find_if(hits, [&](int hit) { return suits(entries_[hit]); });
        return best == hits.end() ? nullptr : &entries_[*best];
    }
    // The set outgrew its memory. One at a time is slower, and gives the same answer.
    const auto best = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return suits(entry) && entry.pattern->matches(record.text); });
    return best == entries_.end() ? nullptr : &*best;
}

Matcher::Matcher(const std::vector<Entry>& entries) {
    for (const Entry& entry : entries) {
        if (!entry.message->code.empty()) {
            by_code_[entry.message->code].push_back(entry);
        } else if (entry.message->fallback) {
            fallbacks_.add(entry);
        } else {
            (entry.message->from_user ? users_ : ordinary_).add(entry);
        }
    }
}

const Entry* Matcher::find_by_code(const Record& record) const {
    const auto found = record.code.empty() ? by_code_.end() : by_code_.find(record.code);
    if (found == by_code_.end()) {
        return nullptr;
    }
    auto entries =
        found->second | std::views::filter([&](const Entry& entry) { return is_for_level_of(record, entry); });
    const bool has_rivals = std::ranges::distance(entries) > 1;
    for (const Entry& entry : entries) {
        if (has_rivals && !entry.message->pattern.empty() && entry.pattern->matches(record.text)) {
            return &entry;
        }
    }
    return entries.empty() ? nullptr : &entries.front();
}

const Entry* Matcher::find(const Record& record) const {
    const Entry* entry = users_.find(record);
    entry = entry != nullptr ? entry : find_by_code(record);
    entry = entry != nullptr ? entry : ordinary_.find(record);
    return entry != nullptr ? entry : fallbacks_.find(record);
}

} // namespace lostrow::catalog
