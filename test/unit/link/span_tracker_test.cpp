#include "link/span_tracker.hpp"

#include "support/catch.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <tuple>

namespace lostrow::link {
namespace {

/// Lane, kind and table.
using Happening = std::tuple<int, std::string, std::string>;
/// First and last event, ending and repeats.
using Found = std::tuple<std::int64_t, std::int64_t, std::string, std::int64_t>;

std::vector<Found> tracked(const std::vector<Happening>& events, bool reopens) {
    const std::vector<catalog::SpanKind> kinds = {{"s", "", {"open"}, {"close"}, {"break"}, {"table"}, reopens}};
    std::vector<Found> found;
    SpanTracker tracker(kinds, [&](const SpanTracker::Span& span) {
        found.emplace_back(span.seq, span.end_seq.value_or(-1), span.ending, span.repeats);
    });
    std::int64_t seq = 0;
    for (const auto& [lane, kind, table] : events) {
        tracker.see({.seq = seq++, .lane = lane, .kind = kind, .table = kind == "break" ? std::string_view() : table});
    }
    tracker.finish();
    std::ranges::sort(found);
    return found;
}

/// From each opening, look ahead for what ends it.
std::vector<Found> naive(const std::vector<Happening>& events, bool reopens) {
    std::vector<Found> found;
    std::vector<bool> absorbed(events.size());
    for (std::size_t i = 0; i < events.size(); ++i) {
        const auto& [lane, kind, table] = events[i];
        if (kind != "open" || absorbed[i]) {
            continue;
        }
        auto& [seq, end, ending, repeats] = found.emplace_back(i, -1, "open", 1);
        for (std::size_t j = i + 1; j < events.size() && end < 0; ++j) {
            const auto& [next_lane, next_kind, next_table] = events[j];
            if (next_lane != lane || next_kind == "other" || (next_kind != "break" && next_table != table)) {
                continue;
            }
            if (next_kind == "open" && !reopens) {
                absorbed[j] = true;
                ++repeats;
            } else {
                end = static_cast<std::int64_t>(j);
                ending = next_kind == "open" ? "reopened" : (next_kind == "close" ? "closed" : "broken");
            }
        }
    }
    return found;
}

} // namespace

TEST_CASE("an open span lends its table on its own thread, to the event that closes it too", "[link]") {
    const std::vector<catalog::SpanKind> kinds = {
        {"s", "", {"open"}, {"close"}, {}, {"thread", "table"}, false, {"error", "close"}}};
    std::vector<std::string> keys;
    SpanTracker tracker(kinds, [&](const SpanTracker::Span& span) { keys.push_back(span.key); });
    CHECK(tracker.see({.kind = "open", .table = "A", .thread = "1"}).empty());
    CHECK(tracker.see({.kind = "error", .thread = "1"}) == "A");
    CHECK(tracker.see({.kind = "error", .thread = "2"}).empty());
    CHECK(tracker.see({.kind = "close", .thread = "1"}) == "A");
    CHECK(tracker.see({.kind = "error", .thread = "1"}).empty());
    tracker.see({.kind = "open", .thread = "2"});
    CHECK(tracker.see({.kind = "error", .thread = "2"}).empty());
    tracker.finish();
    CHECK(keys == std::vector<std::string>{"1/A", "2/"});
}

TEST_CASE("spans equal those of a naive search", "[link]") {
    CHECK(rc::check([](const std::vector<std::uint8_t>& choices, bool reopens) {
        const std::vector<std::string> kinds = {"open", "open", "open", "close", "close", "break", "other"};
        const std::vector<std::string> tables = {"A", "AB", "B"};
        std::vector<Happening> events;
        events.reserve(choices.size());
        for (const std::uint8_t choice : choices) {
            events.emplace_back(choice % 2, kinds[choice % 7], tables[choice % 3]);
        }
        RC_ASSERT(tracked(events, reopens) == naive(events, reopens));
    }));
}

} // namespace lostrow::link
