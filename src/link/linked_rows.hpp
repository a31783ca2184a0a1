#pragma once

#include "link/event_merge.hpp"
#include "link/span_tracker.hpp"
#include "store/batch_insert.hpp"

#include <array>
#include <map>
#include <set>

namespace lostrow::link {

/// Writes the linked events and spans, with their kinds and tallies, and indexes the events at the end.
class LinkedRows {
public:
    explicit LinkedRows(store::Database& db);

    void add(std::int64_t seq, std::int64_t lane, const RawEvent& event, const EventForm& form, NamedTable* table);
    void add(const SpanTracker::Span& span);
    void finish();

private:
    struct Tally {
        std::int64_t events = 0;
        std::int64_t first_seq = 0;
    };
    struct Group {
        std::int64_t id = 0;
        std::map<std::string, Tally> tallies; ///< By severity.
    };

    /// What the events of one form have in common within a lane.
    struct Like {
        std::int64_t form = 0;
        std::int64_t lane = 0;
        std::int64_t group_id = 0;
        Tally* tally = nullptr;
    };

    void note_table(std::int64_t lane, NamedTable& table);

    store::Database& db_;
    store::BatchInsert events_;
    store::BatchInsert spans_;
    store::BatchInsert tables_;
    std::set<std::pair<const NamedTable*, std::int64_t>> further_lanes_;
    std::map<std::pair<std::string, std::int64_t>, Group> groups_; ///< By kind and lane.
    std::map<std::string_view, std::int64_t> span_kinds_;
    std::array<Like, 256> recent_; ///< By form.
};

} // namespace lostrow::link
