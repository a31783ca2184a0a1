#pragma once

#include "link/event_parts.hpp"
#include "link/lanes.hpp"

namespace lostrow::link {

/// Gives each event the source's name for its table, from an id or from the target's name.
class TableNames {
public:
    TableNames(store::Database& db, EventParts& parts, Lanes& lanes);

    /// Events must come in order. Null if the event names no table.
    NamedTable* resolve(const EventSubject& subject, std::int64_t lane);

private:
    NamedTable* named(std::int64_t lane, std::int64_t table_id);

    store::Database& db_;
    EventParts& parts_;
    Lanes& lanes_;
    store::Statement new_alias_;
    std::unordered_map<std::uint64_t, NamedTable*> by_id_;
    std::unordered_map<std::string, NamedTable*> by_target_name_;
    bool has_looked_ahead_ = false;
};

} // namespace lostrow::link
