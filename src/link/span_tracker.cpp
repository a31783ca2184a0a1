#include "link/span_tracker.hpp"

#include "lostrow/model/text.hpp"

#include <algorithm>

namespace lostrow::link {
namespace {

bool is_whole(const std::vector<std::string>& key) {
    return std::ranges::none_of(key, &std::string::empty);
}

bool keys_agree(const std::vector<std::string>& a, const std::vector<std::string>& b) {
    return std::ranges::equal(a, b, [](const auto& x, const auto& y) { return x.empty() || y.empty() || x == y; });
}

/// Whether `full` says all that `part` does.
bool completes(const std::vector<std::string>& full, const std::vector<std::string>& part) {
    return std::ranges::equal(full, part, [](const auto& x, const auto& y) { return y.empty() || x == y; });
}

} // namespace

SpanTracker::SpanTracker(const std::vector<catalog::SpanKind>& kinds, std::function<void(const Span&)> emit)
    : kinds_(kinds), emit_(std::move(emit)) {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        for (const auto& [role, names] : {std::pair{Role::breaks, &kinds[i].breaks},
                                          {Role::closes, &kinds[i].closes},
                                          {Role::opens, &kinds[i].opens},
                                          {Role::borrows, &kinds[i].lends_table}}) {
            for (const std::string& name : *names) {
                roles_[name].emplace_back(role, i);
            }
        }
    }
}

const SpanTracker::Key& SpanTracker::key_of(const catalog::SpanKind& kind, const Sighting& event, Role role) {
    using namespace std::string_view_literals;
    key_.resize(kind.key.size());
    for (std::size_t i = 0; i < key_.size(); ++i) {
        if (kind.key[i] == "thread"sv) {
            key_[i] = role == Role::breaks ? ""sv : event.thread;
        } else if (kind.key[i] == "table"sv) {
            key_[i] = event.table;
        } else {
            key_[i] = lower(event.attribute(kind.key[i]));
        }
    }
    return key_;
}

std::string_view SpanTracker::lent_table(const Sighting& event) const {
    const auto roles = roles_.find(event.kind);
    if (roles == roles_.end()) {
        return {};
    }
    for (const auto& [role, index] : roles->second) {
        const auto spans = role == Role::borrows ? open_.find({index, event.lane}) : open_.end();
        if (spans == open_.end() || !spans->second.latest.contains(event.thread)) {
            continue;
        }
        const Key& key = spans->second.latest.find(event.thread)->second;
        const std::map<Key, Span>& held = is_whole(key) ? spans->second.whole : spans->second.partial;
        if (const auto span = held.find(key); span != held.end()) {
            return span->second.table;
        }
    }
    return {};
}

void SpanTracker::see(const Sighting& event) {
    const auto roles = roles_.find(event.kind);
    if (roles == roles_.end()) {
        return;
    }
    for (const auto& [role, index] : roles->second) {
        const catalog::SpanKind& kind = kinds_[index];
        if (role == Role::borrows || (!kind.product.empty() && kind.product != event.product)) {
            continue;
        }
        if (role == Role::opens) {
            open(kind, open_[{index, event.lane}], key_of(kind, event, role), event);
        } else if (const auto spans = open_.find({index, event.lane}); spans != open_.end()) {
            end(spans->second, key_of(kind, event, role), event.seq, role == Role::closes ? "closed" : "broken");
        }
    }
}

void SpanTracker::open(const catalog::SpanKind& kind, OpenSpans& spans, const Key& key, const Sighting& event) {
    if (!kind.lends_table.empty()) {
        spans.latest[std::string(event.thread)] = key;
    }
    std::map<Key, Span>& held = is_whole(key) ? spans.whole : spans.partial;
    Span span{.kind = kind.kind,
              .seq = event.seq,
              .ending = "open",
              .key = join(key, "/"),
              .table = std::string(event.table)};
    if (const auto same = held.find(key); same != held.end() && !kind.reopens) {
        ++same->second.repeats;
        return;
    } else if (same != held.end()) {
        same->second.end_seq = event.seq;
        same->second.ending = "reopened";
        emit_(same->second);
    } else if (const auto part =
                   std::ranges::find_if(spans.partial, [&](const auto& one) { return completes(key, one.first); });
               part != spans.partial.end()) {
        // "Bulk apply failed" names no table, and the line after it does.
        span.seq = part->second.seq;
        span.repeats = part->second.repeats;
        spans.partial.erase(part);
    }
    held.insert_or_assign(key, std::move(span));
}

void SpanTracker::end(OpenSpans& spans, const Key& key, std::int64_t seq, std::string_view ending) {
    const auto end_agreeing = [&](std::map<Key, Span>& held, auto from, auto to) {
        while (from != to) {
            if (!keys_agree(from->first, key)) {
                ++from;
                continue;
            }
            from->second.end_seq = seq;
            from->second.ending = ending;
            emit_(from->second);
            from = held.erase(from);
        }
    };
    // Keys sort by their parts, so the known parts at the front bound the search.
    bound_.assign(key.begin(), std::ranges::find_if(key, &std::string::empty));
    const auto from = spans.whole.lower_bound(bound_);
    if (!bound_.empty()) {
        bound_.back() += '\0';
    }
    end_agreeing(spans.whole, from, bound_.empty() ? spans.whole.end() : spans.whole.lower_bound(bound_));
    end_agreeing(spans.partial, spans.partial.begin(), spans.partial.end());
}

void SpanTracker::finish() {
    for (const auto& [where, spans] : open_) {
        for (const std::map<Key, Span>* held : {&spans.whole, &spans.partial}) {
            for (const auto& [key, span] : *held) {
                emit_(span);
            }
        }
    }
    open_.clear();
}

} // namespace lostrow::link
