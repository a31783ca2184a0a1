#include "store/event_writer.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <limits>

namespace lostrow::store {
namespace {

constexpr std::size_t most_remembered_rows = 200'000;
constexpr std::int64_t no_number = std::numeric_limits<std::int64_t>::min();

RowKey key_of_row(std::initializer_list<std::int64_t> numbers, std::initializer_list<std::string_view> texts) {
    thread_local std::string bytes;
    bytes.assign(reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(std::int64_t));
    for (const std::string_view text : texts) {
        const auto size = static_cast<std::uint32_t>(text.size());
        bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(text);
    }
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

std::optional<std::int64_t> digits_of(const Event& event) {
    return event.time ? std::optional(event.time->digits) : std::nullopt;
}

std::optional<std::int64_t> offset_of(const Event& event) {
    return event.time ? event.time->offset_minutes : std::nullopt;
}

} // namespace

PreparedEvent::PreparedEvent(Event whole, bool is_from_catalog)
    : event(std::move(whole)), from_catalog(is_from_catalog), attrs(event.attrs.to_json()),
      form(key_of_row({from_catalog, event.recalled, static_cast<std::int64_t>(event.severity),
                       digits_of(event).value_or(no_number), offset_of(event).value_or(no_number)},
                      {event.kind, event.component, event.thread, event.code, event.task})),
      wording(key_of_row({from_catalog, event.table_id.value_or(no_number)},
                         {event.table, event.target_table, event.xid, event.position, attrs, event.text})) {}

EventWriter::RowIds::RowIds(Database& db, const std::string& table)
    : last_(db.integer("SELECT max(id) FROM " + table).value_or(0)) {}

std::pair<std::int64_t, bool> EventWriter::RowIds::of(const RowKey& key) {
    if (ids_.size() >= most_remembered_rows) {
        ids_.clear();
    }
    const auto [known, is_new] = ids_.try_emplace(key, last_ + 1);
    last_ += is_new ? 1 : 0;
    return {known->second, is_new};
}

EventWriter::EventWriter(Database& db)
    : form_ids_(db, "raw_form"), wording_ids_(db, "raw_wording"), forms_(db, "raw_form", 11),
      wordings_(db, "raw_wording", 8), occurrences_(db, "raw_occurrence", 7) {}

void EventWriter::add(std::int64_t source_id, const PreparedEvent& prepared) {
    const Event& event = prepared.event;
    const auto [form, is_new_form] = form_ids_.of(prepared.form);
    if (is_new_form) {
        forms_.add(form, source_id, event.kind, event.recalled, or_null(name_of(event.severity)),
                   or_null(event.component), or_null(event.thread), or_null(event.code), or_null(event.task),
                   digits_of(event), offset_of(event));
    }
    const auto [wording, is_new_wording] = wording_ids_.of(prepared.wording);
    if (is_new_wording) {
        wordings_.add(wording, or_null(event.table), or_null(event.target_table), event.table_id, or_null(event.xid),
                      or_null(event.position), prepared.attrs, event.text);
    }
    occurrences_.add(std::nullopt, source_id, event.line, prepared.from_catalog,
                     event.time ? std::optional(event.time->local) : std::nullopt, form, wording);
}

void EventWriter::finish_file() {
    forms_.flush();
    wordings_.flush();
    occurrences_.flush();
    form_ids_.forget();
    wording_ids_.forget();
}

void delete_events(Database& db, std::string_view condition) {
    db.execute(fmt::format("DELETE FROM raw_form WHERE id IN (SELECT form FROM raw_occurrence WHERE {0});"
                           "DELETE FROM raw_wording WHERE id IN (SELECT wording FROM raw_occurrence WHERE {0});"
                           "DELETE FROM raw_occurrence WHERE {0}",
                           condition));
}

} // namespace lostrow::store
