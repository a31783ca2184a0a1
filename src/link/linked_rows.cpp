#include "link/linked_rows.hpp"

#include "lostrow/store/case_file.hpp"
#include "store/connection.hpp"

namespace lostrow::link {

LinkedRows::LinkedRows(store::Database& db)
    : db_(db), events_(db, "event_row", 10), spans_(db, "span", 8), tables_(db, "event_table", 2) {}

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
        Group& group = groups_.try_emplace({form.kind, lane}, Group{std::ssize(groups_)}).first->second;
        like = {event.form, lane, group.id,
                &group.tallies.try_emplace(form.severity, Tally{.first_seq = seq}).first->second};
    }
    ++like.tally->events;
    if (table != nullptr) {
        note_table(lane, *table);
    }
    // The table is empty at first, so SQLite numbers its rows as `seq` does, and need not look for a clash.
    events_.add(std::nullopt, like.group_id, table == nullptr ? std::nullopt : store::or_null(table->name),
                event.source_id, event.line, event.local, event.utc, event.form,
                event.subject == 0 ? std::nullopt : std::optional(event.subject), event.wording);
}

void LinkedRows::add(const SpanTracker::Span& span) {
    const bool ends_in_table = !span.table.empty() && span.key.ends_with(span.table);
    const std::string_view key = span.key;
    const std::int64_t kind_id = span_kinds_.try_emplace(span.kind, std::ssize(span_kinds_)).first->second;
    spans_.add(kind_id, span.seq, span.end_seq, span.ending,
               ends_in_table ? key.substr(0, key.size() - span.table.size()) : store::or_null(key), ends_in_table,
               store::or_null(span.table), span.repeats);
}

void LinkedRows::finish() {
    events_.flush();
    spans_.flush();
    tables_.flush();
    store::Statement new_group = db_.prepare("INSERT INTO event_group VALUES (?, ?, ?)");
    store::Statement new_tally = db_.prepare("INSERT INTO event_tally VALUES (?, ?, ?, ?, ?)");
    for (const auto& [key, group] : groups_) {
        const auto& [kind, lane] = key;
        new_group.run(group.id, kind, lane);
        for (const auto& [severity, tally] : group.tallies) {
            new_tally.run(lane, kind, store::or_null(severity), tally.events, tally.first_seq);
        }
    }
    for (const auto& [name, id] : span_kinds_) {
        db_.run("INSERT INTO span_kind VALUES (?, ?)", id, name);
    }
    store::shrink_cache(db_); // The sort takes as much memory again as the cache has, and gains nothing by it.
    db_.execute("CREATE INDEX event_by_group ON event_row (group_id)");
    store::expect_revisits(db_);
}

} // namespace lostrow::link
