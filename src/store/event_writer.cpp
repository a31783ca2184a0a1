#include "store/event_writer.hpp"

#include <fmt/core.h>

#include <limits>

namespace lostrow::store {
namespace {

constexpr std::int64_t no_number = std::numeric_limits<std::int64_t>::min();

std::optional<std::int64_t> digits_of(const Event& event) {
    return event.time ? std::optional(event.time->digits) : std::nullopt;
}

std::optional<std::int64_t> offset_of(const Event& event) {
    return event.time ? event.time->offset_minutes : std::nullopt;
}

std::int64_t last_id_in(Database& db, const std::string& table) {
    return db.integer("SELECT max(id) FROM " + table).value_or(0);
}

} // namespace

PreparedEvent::PreparedEvent(Event whole, bool is_from_catalog)
    : event(std::move(whole)), attrs(event.attrs.to_json()),
      form(key_of_row({is_from_catalog, event.recalled, static_cast<std::int64_t>(event.severity),
                       digits_of(event).value_or(no_number), offset_of(event).value_or(no_number)},
                      {event.kind, event.component, event.thread, event.code, event.task})),
      wording(key_of_row({is_from_catalog}, {event.xid, event.position, attrs, event.text})) {
    if (!event.table.empty() || !event.target_table.empty() || event.table_id) {
        subject = key_of_row({is_from_catalog, event.table_id.value_or(no_number)}, {event.table, event.target_table});
    }
}

EventWriter::EventWriter(Database& db)
    : form_ids_(last_id_in(db, "raw_form")), subject_ids_(last_id_in(db, "raw_subject")),
      wording_ids_(last_id_in(db, "raw_wording")), forms_(db, "raw_form", 11), subjects_(db, "raw_subject", 4),
      wordings_(db, "raw_wording", 5), occurrences_(db, "raw_occurrence", 8) {}

std::pair<StoredParts, bool> EventWriter::store_parts(std::int64_t source_id, const PreparedEvent& prepared) {
    const Event& event = prepared.event;
    const auto [form, is_new_form] = form_ids_.of(prepared.form);
    if (is_new_form) {
        forms_.add(form, source_id, event.kind, event.recalled, or_null(name_of(event.severity)),
                   or_null(event.component), or_null(event.thread), or_null(event.code), or_null(event.task),
                   digits_of(event), offset_of(event));
    }
    const auto [wording, is_new_wording] = wording_ids_.of(prepared.wording);
    if (is_new_wording) {
        wordings_.add(wording, or_null(event.xid), or_null(event.position), prepared.attrs, event.text);
    }
    if (!prepared.subject) {
        return {{form, 0, wording}, !is_new_wording};
    }
    const auto [subject, is_new_subject] = subject_ids_.of(*prepared.subject);
    if (is_new_subject) {
        subjects_.add(subject, or_null(event.table), or_null(event.target_table), event.table_id);
    }
    return {{form, subject, wording}, !is_new_wording};
}

void EventWriter::add_occurrence(std::int64_t source_id, const Occurrence& one, bool is_from_catalog,
                                 const StoredParts& parts) {
    occurrences_.add(source_id, one.line, is_from_catalog, ++number_, one.time, parts.form,
                     parts.subject == 0 ? std::nullopt : std::optional(parts.subject), parts.wording);
}

void EventWriter::add_parsed(std::int64_t source_id, Event event) {
    const PreparedEvent prepared(std::move(event), false);
    const std::optional<Stamp>& time = prepared.event.time;
    add_occurrence(source_id, {prepared.event.line, time ? std::optional(time->local) : std::nullopt}, false,
                   store_parts(source_id, prepared).first);
}

void EventWriter::add_classified(std::int64_t source_id, BlockEvents& events) {
    for (const PreparedEvent& event : events.prepared) {
        wording_ids_.expect(event.wording);
        subject_ids_.expect(event.subject.value_or(RowKey{}));
    }
    for (const Occurrence& one : events.occurrences) {
        EventMessage& message = events.messages[one.message];
        if (message.parts.form == 0) {
            const auto [parts, is_repeated] = store_parts(source_id, events.prepared[message.event]);
            message.parts = parts;
            if (is_repeated && message.key) {
                repeated_.add(*message.key, parts);
            }
        }
        add_occurrence(source_id, one, true, message.parts);
    }
}

void EventWriter::finish_file() {
    for (BatchInsert* rows : {&forms_, &subjects_, &wordings_, &occurrences_}) {
        rows->flush();
    }
    for (RowIds* ids : {&form_ids_, &subject_ids_, &wording_ids_}) {
        ids->forget();
    }
    repeated_.forget();
    number_ = 0;
}

void delete_events(Database& db, std::string_view condition) {
    for (const std::string_view part : {"form", "subject", "wording"}) {
        db.execute(
            fmt::format("DELETE FROM raw_{0} WHERE id IN (SELECT {0} FROM raw_occurrence WHERE {1})", part, condition));
    }
    db.execute(fmt::format("DELETE FROM raw_occurrence WHERE {}", condition));
}

} // namespace lostrow::store
