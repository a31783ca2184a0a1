#include "link/table_names.hpp"

#include "lostrow/model/text.hpp"

namespace lostrow::link {
namespace {

std::uint64_t id_in_lane(std::int64_t lane, std::int64_t table_id) {
    return (static_cast<std::uint64_t>(lane) << 40U) + static_cast<std::uint64_t>(table_id);
}

constexpr std::string_view lines_that_name_an_id = R"(
    WITH named_id AS (SELECT id FROM raw_subject WHERE table_id NOT NULL AND table_name NOT NULL)
    SELECT r.source_id, r.line, f.task, r.subject
    FROM source_order o CROSS JOIN raw_occurrence r ON r.source_id = o.source_id CROSS JOIN raw_form f ON f.id = r.form
    WHERE r.subject IN named_id ORDER BY o.rank, r.line LIMIT iif(EXISTS (SELECT 1 FROM named_id), -1, 0))";

} // namespace

TableNames::TableNames(store::Database& db, EventParts& parts, Lanes& lanes)
    : db_(db), parts_(parts), lanes_(lanes), new_alias_(db.prepare("INSERT OR IGNORE INTO table_alias VALUES (?, ?)")) {
    db.execute("INSERT OR IGNORE INTO table_alias "
               "SELECT target_table, table_name FROM raw_subject WHERE target_table != table_name UNION "
               "SELECT target_table, table_name FROM raw_change WHERE target_table != table_name");
    for (store::Statement row = db.query("SELECT lower(target_name), min(source_name) FROM table_alias "
                                         "GROUP BY target_name HAVING count(*) = 1");
         row.step();) {
        by_target_name_.emplace(row.text(0), parts.table_named(row.text(1)));
    }
}

NamedTable* TableNames::resolve(const EventSubject& subject, std::int64_t lane) {
    const auto& [table, target, table_id] = subject;
    if (table != nullptr) {
        if (table_id) {
            by_id_[id_in_lane(lane, *table_id)] = table;
        }
        return table;
    }
    if (NamedTable* source = table_id ? named(lane, *table_id) : nullptr) {
        if (target != nullptr && !equals_ignoring_case(target->name, source->name) &&
            by_target_name_.try_emplace(lower(target->name), source).second) {
            new_alias_.run(target->name, source->name);
        }
        return source;
    }
    if (target == nullptr || by_target_name_.empty()) {
        return target;
    }
    const auto alias = by_target_name_.find(lower(target->name));
    return alias == by_target_name_.end() ? target : alias->second;
}

/// An id can come before any line that names it. Then the first name that it is ever given holds.
NamedTable* TableNames::named(std::int64_t lane, std::int64_t table_id) {
    const std::uint64_t id = id_in_lane(lane, table_id);
    if (!has_looked_ahead_ && !by_id_.contains(id)) {
        has_looked_ahead_ = true;
        for (store::Statement row = db_.query(lines_that_name_an_id); row.step();) {
            const std::int64_t its_lane = lanes_.lane_of(row.integer(0), row.integer(1), row.string(2));
            const EventSubject& subject = parts_.subject(row.integer(3));
            by_id_.try_emplace(id_in_lane(its_lane, subject.table_id.value_or(0)), subject.table);
        }
    }
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
}

} // namespace lostrow::link
