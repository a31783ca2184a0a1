#include "link/span_tracker.hpp"

#include "lostrow/model/text.hpp"

#include <algorithm>
#include <utility>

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

void SpanTracker::borrow_table(const OpenSpans& spans, const Sighting& event) {
    if (const auto latest = spans.latest.find(event.thread); latest != spans.latest.end()) {
        const Held& held = is_whole(latest->second) ? spans.whole : spans.partial;
        if (const auto span = held.find(latest->second); span != held.end()) {
            lent_ = span->second.table;
        }
    }
}

std::string_view SpanTracker::see(const Sighting& event) {
    const auto roles = roles_.find(event.kind);
    if (roles == roles_.end()) {
        return {};
    }
    lent_.reset();
    for (const auto& [role, index] : roles->second) {
        const auto spans = role == Role::borrows && !lent_ ? open_.find({index, event.lane}) : open_.end();
        if (spans != open_.end()) {
            borrow_table(spans->second, event);
        }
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
    return lent_ ? *lent_ : std::string_view();
}

void SpanTracker::open(const catalog::SpanKind& kind, OpenSpans& spans, const Key& key, const Sighting& event) {
    if (!kind.lends_table.empty()) {
        const auto latest = spans.latest.find(event.thread);
        (latest != spans.latest.end() ? latest->second : spans.latest[std::string(event.thread)]) = key;
    }
    Held& held = is_whole(key) ? spans.whole : spans.partial;
    std::int64_t seq = event.seq;
    std::int64_t repeats = 1;
    if (const auto same = held.find(key); same != held.end() && !kind.reopens) {
        ++same->second.repeats;
        return;
    } else if (same != held.end()) {
        close(held, same, event.seq, "reopened");
    } else if (const auto part =
                   std::ranges::find_if(spans.partial, [&](const auto& one) { return completes(key, one.first); });
               part != spans.partial.end()) {
        // "Bulk apply failed" names no table, and the line after it does.
        seq = part->second.seq;
        repeats = part->second.repeats;
        spare_ = spans.partial.extract(part);
    }
    if (spare_) {
        spare_.key() = key;
    }
    Span& span = spare_ ? held.insert(std::exchange(spare_, {})).position->second : held[key];
    span.kind = kind.kind;
    span.seq = seq;
    span.end_seq.reset();
    span.ending = "open";
    span.table = event.table;
    span.repeats = repeats;
}

void SpanTracker::emit(const Key& key, Span& span) {
    span.key = join(key, "/");
    emit_(span);
}

void SpanTracker::close(Held& held, Held::iterator span, std::int64_t seq, std::string_view ending) {
    span->second.end_seq = seq;
    span->second.ending = ending;
    emit(span->first, span->second);
    spare_ = held.extract(span);
}

void SpanTracker::end(OpenSpans& spans, const Key& key, std::int64_t seq, std::string_view ending) {
    const auto end_agreeing = [&](Held& held, Held::iterator from, Held::iterator to) {
        while (from != to) {
            if (const auto span = from++; keys_agree(span->first, key)) {
                close(held, span, seq, ending);
            }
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
    for (auto& [where, spans] : open_) {
        for (Held* held : {&spans.whole, &spans.partial}) {
            for (auto& [key, span] : *held) {
                emit(key, span);
            }
        }
    }
    open_.clear();
}

} // namespace lostrow::link
