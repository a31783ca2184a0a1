#include "link/event_parts.hpp"

namespace lostrow::link {

EventParts::EventParts(store::Database& db)
    : form_(db.prepare("SELECT kind, severity, thread, task, offset_minutes FROM raw_form WHERE id = ?")),
      subject_(db.prepare("SELECT table_name, target_table, table_id FROM raw_subject WHERE id = ?")),
      forms_(db.integer("SELECT max(id) FROM raw_form").value_or(0), std::size_t{1} << 14),
      subjects_(db.integer("SELECT max(id) FROM raw_subject").value_or(0), std::size_t{1} << 17) {}

const EventForm& EventParts::form(std::int64_t id) {
    return forms_.get(id, [&] {
        form_.with(id).step();
        return EventForm{form_.string(0), form_.string(1), form_.string(2), form_.string(3), form_.maybe_integer(4)};
    });
}

const EventSubject& EventParts::subject(std::int64_t id) {
    return subjects_.get(id, [&] {
        subject_.with(id).step();
        return EventSubject{table_named(subject_.text(0)), table_named(subject_.text(1)), subject_.maybe_integer(2)};
    });
}

NamedTable* EventParts::table_named(std::string_view name) {
    if (name.empty()) {
        return nullptr;
    }
    if (const auto known = tables_by_name_.find(name); known != tables_by_name_.end()) {
        return known->second;
    }
    NamedTable& table = tables_.emplace_back(NamedTable{std::string(name)});
    return tables_by_name_[table.name] = &table;
}

} // namespace lostrow::link
