#include "link/linked_rows.hpp"

namespace lostrow::link {

LinkedRows::LinkedRows(store::Database& db)
    : db_(db), events_(db, "event_row", 11), spans_(db, "span", 8), tables_(db, "event_table", 2) {}

LinkedRows::Kind& LinkedRows::kind_named(std::string_view name) {
    const auto known = kinds_.find(name);
    return known != kinds_.end() ? known->second : kinds_.emplace(name, Kind{std::ssize(kinds_)}).first->second;
}

void LinkedRows::note_table(std::int64_t lane, NamedTable& table) {
    if (table.first_lane == 0) {
        table.first_lane = lane;
        tables_.add(lane, table.name);
    } else if (table.first_lane != lane && further_lanes_.emplace(&table, lane).second) {
        tables_.add(lane, table.name);
    }
}

void LinkedRows::add(std::int64_t seq, std::int64_t lane, const RawEvent& event, const EventForm& form,
                     NamedTable* table) {
    Like& like = recent_[static_cast<std::size_t>(event.form) % recent_.size()];
    if (like.form != event.form || like.lane != lane) {
        Kind& kind = kind_named(form.kind);
        like = {event.form, lane, kind.id,
                &kind.tallies.try_emplace({lane, form.severity}, Tally{.first_seq = seq}).first->second};
    }
    ++like.tally->events;
    if (table != nullptr) {
        note_table(lane, *table);
    }
    // The table is empty at first, so SQLite numbers its rows as `seq` does, and need not look for a clash.
    events_.add(std::nullopt, lane, like.kind_id, table == nullptr ? std::nullopt : store::or_null(table->name),
                event.source_id, event.line, event.local, event.utc, event.form,
                event.subject == 0 ? std::nullopt : std::optional(event.subject), event.wording);
}

void LinkedRows::add(const SpanTracker::Span& span) {
    const bool ends_in_table = !span.table.empty() && span.key.ends_with(span.table);
    const std::string_view key = span.key;
    spans_.add(kind_named(span.kind).id, span.seq, span.end_seq, span.ending,
               ends_in_table ? key.substr(0, key.size() - span.table.size()) : store::or_null(key), ends_in_table,
               store::or_null(span.table), span.repeats);
}

void LinkedRows::finish() {
    events_.flush();
    spans_.flush();
    tables_.flush();
    store::Statement new_kind = db_.prepare("INSERT INTO kind_name VALUES (?, ?)");
    store::Statement new_tally = db_.prepare("INSERT INTO event_tally VALUES (?, ?, ?, ?, ?)");
    for (const auto& [name, kind] : kinds_) {
        new_kind.run(kind.id, name);
        for (const auto& [key, tally] : kind.tallies) {
            new_tally.run(key.first, name, store::or_null(key.second), tally.events, tally.first_seq);
        }
    }
    db_.execute(
        "CREATE INDEX event_by_kind ON event_row (kind_id, lane); CREATE INDEX span_by_kind ON span (kind_id, seq)");
}

} // namespace lostrow::link
