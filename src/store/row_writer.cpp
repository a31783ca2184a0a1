#include "store/row_writer.hpp"

#include "lostrow/catalog/catalog.hpp"
#include "lostrow/model/text.hpp"

namespace lostrow::store {
namespace {

constexpr std::size_t max_templates = 1000;

struct StampColumns {
    std::optional<Micros> local;
    std::optional<int> digits;
    std::optional<int> offset;
};

StampColumns columns_of(const std::optional<Stamp>& time) {
    return time ? StampColumns{time->local, time->digits, time->offset_minutes} : StampColumns{};
}

} // namespace

void Templates::add(const Record& record) {
    std::string shape = catalog::message_shape(record.text);
    const std::string key = std::string(name_of(record.severity)).append(record.component).append(" ").append(shape);
    if (const auto known = groups_.find(key); known != groups_.end()) {
        ++known->second.count;
    } else {
        add(key, {1, record.line, record.severity, std::string(record.component), std::move(shape),
                  shorten(record.text, 400)});
    }
}

void Templates::add(const std::string& key, const Template& group) {
    const bool has_room = groups_.size() < max_templates || groups_.contains(key);
    const auto [slot, is_new] = groups_.try_emplace(has_room ? key : "", group);
    if (!is_new) {
        slot->second.count += group.count;
    } else if (!has_room) {
        slot->second = {group.count, group.first_line, Severity::none, "", "(other shapes)", group.example};
    }
}

void Templates::merge(const Templates& later) {
    for (const auto& [key, group] : later.groups_) {
        add(key, group);
    }
}

RowWriter::RowWriter(Database& db)
    : changes_(db, "raw_change", 19), setting_(db.prepare("INSERT INTO raw_setting VALUES (NULL, ?,?,?,?,?,?,?)")),
      problem_(db.prepare("INSERT INTO raw_problem VALUES (?,?,?,?,?)")),
      template_(db.prepare("INSERT INTO template VALUES (?,?,?,?,?,?,?)")) {}

void RowWriter::change(std::int64_t source_id, const Change& change) {
    const StampColumns time = columns_of(change.time);
    changes_.add(std::nullopt, source_id, change.line, time.local, time.digits, time.offset, name_of(change.stage),
                 or_null(change.op ? name_of(*change.op) : ""), name_of(change.outcome), or_null(change.task),
                 or_null(change.table), or_null(change.target_table), or_null(change.xid), change.scn,
                 or_null(change.position), change.attrs.to_json(), to_json(change.key), to_json(change.old_values),
                 to_json(change.new_values));
}

void RowWriter::setting(std::int64_t source_id, const Setting& setting) {
    setting_.run(source_id, setting.line, or_null(setting.task), or_null(setting.table), setting.name, setting.value,
                 setting.attrs.to_json());
}

void RowWriter::problem(std::int64_t source_id, const Problem& problem) {
    problem_.run(source_id, problem.line == 0 ? std::nullopt : std::optional(problem.line), problem.message,
                 or_null(problem.help), or_null(problem.excerpt));
}

void RowWriter::templates(std::int64_t source_id, const Templates& templates) {
    for (const auto& [key, group] : templates.groups()) {
        template_.run(source_id, or_null(name_of(group.severity)), or_null(group.component), group.shape, group.count,
                      group.first_line, group.example);
    }
}

} // namespace lostrow::store
