#pragma once

#include "lostrow/store/clocks.hpp"

#include <queue>
#include <unordered_map>

namespace lostrow::link {

/// What linking needs of a row of raw_form.
struct EventForm {
    std::string kind;
    std::string severity;
    std::string thread;
    std::string task;
    std::optional<int> offset_minutes;
};

/// What linking needs of a raw event, with any correction applied.
struct RawEvent {
    std::int64_t id = 0;
    std::int64_t source_id = 0;
    std::int64_t line = 0;
    std::optional<Micros> utc;
    std::shared_ptr<const EventForm> form;
    std::string task;
    std::string table;
    std::string target_table;
    std::optional<std::int64_t> table_id;
};

/// Every event that counts, in the order of the whole case: by time between files, and by line within each, whatever
/// its clock did. It holds a few rows of each file at a time.
class EventMerge {
public:
    explicit EventMerge(store::Database& db);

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

    std::shared_ptr<const EventForm> form_numbered(std::int64_t id);
    void refill(Feed& feed);
    void enqueue(std::size_t index);

    store::Clocks clocks_;
    store::Statement rows_;
    store::Statement form_;
    std::unordered_map<std::int64_t, std::shared_ptr<const EventForm>> recent_forms_;
    std::vector<Feed> feeds_;
    std::priority_queue<std::pair<Micros, std::size_t>, std::vector<std::pair<Micros, std::size_t>>, std::greater<>>
        queue_;
    std::optional<std::size_t> current_;
};

} // namespace lostrow::link
