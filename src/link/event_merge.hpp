#pragma once

#include "link/event_parts.hpp"
#include "lostrow/store/clocks.hpp"

#include <queue>

namespace lostrow::link {

/// A row of raw_occurrence, with its zone and any correction.
struct RawEvent {
    std::int64_t source_id = 0;
    std::int64_t line = 0;
    std::optional<Micros> local;
    std::optional<Micros> utc;
    std::int64_t form = 0;
    std::int64_t subject = 0; ///< 0 if it has none.
    std::int64_t wording = 0;
    EventSubject names;
    std::optional<std::string> fixed_task;
};

/// Every event that counts, in the order of the whole case: by time between files, and by line within each, whatever
/// its clock did. It holds a few rows of each file at a time.
class EventMerge {
public:
    EventMerge(store::Database& db, EventParts& parts);

    /// Null at the end. Valid until the next call.
    const RawEvent* next();

private:
    struct Feed {
        std::int64_t source_id = 0;
        Micros clock = 0;  ///< The latest time so far.
        Micros offset = 0; ///< The last known, for a time whose own is not.
        std::vector<std::pair<Micros, RawEvent>> rows;
        std::size_t position = 0;
        std::int64_t next_line = 0;
        bool exhausted = false;
    };

    void add_row(Feed& feed);
    void refill(Feed& feed);
    void enqueue(std::size_t index);

    EventParts& parts_;
    store::Clocks clocks_;
    bool has_fixes_;
    store::Statement rows_;
    std::vector<Feed> feeds_;
    std::priority_queue<std::pair<Micros, std::size_t>, std::vector<std::pair<Micros, std::size_t>>, std::greater<>>
        queue_;
    std::optional<std::size_t> current_;
};

} // namespace lostrow::link
