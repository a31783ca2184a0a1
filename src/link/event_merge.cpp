#include "link/event_merge.hpp"

#include <algorithm>

namespace lostrow::link {
namespace {

/// Most cases have no corrections, and each lookup that is left out saves a tenth of the step.
std::string raw_event_query(store::Database& db) {
    const auto has_rows = [&](const std::string& table) { return db.integer("SELECT 1 FROM " + table).has_value(); };
    const bool has_fixes = has_rows("event_fix");
    std::string sql = "SELECT r.id, r.line, r.local_us, r.form, w.target_table, w.table_id, ";
    sql += has_fixes ? "coalesce(f.table_name, w.table_name), f.task " : "w.table_name, NULL ";
    sql += "FROM raw_occurrence r CROSS JOIN raw_wording w ON w.id = r.wording ";
    sql += has_fixes ? "LEFT JOIN event_fix f ON f.raw_id = r.id " : "";
    sql += "WHERE r.source_id = ?1 AND r.line >= ?2 ";
    sql += has_rows("hidden_event") ? "AND r.id NOT IN hidden_event " : "";
    sql += has_rows("shadow") ? "AND r.line > coalesce((SELECT last_line FROM shadow WHERE source_id = ?1 "
                                "AND first_line <= r.line ORDER BY first_line DESC LIMIT 1), -1) "
                              : "";
    return sql + "ORDER BY r.line, r.from_catalog, r.id";
}

} // namespace

EventMerge::EventMerge(store::Database& db)
    : clocks_(db), rows_(db.prepare(raw_event_query(db))),
      form_(db.prepare("SELECT kind, severity, thread, task, offset_minutes FROM raw_form WHERE id = ?")) {
    // A file whose zone is unknown is placed as if it shared the first known one. That decides order only.
    for (store::Statement row = db.query(
             "SELECT s.id, coalesce(s.first_us, 1 << 60), 60000000 * coalesce(z.utc_offset, "
             "  (SELECT utc_offset FROM source_order JOIN source_zone USING (source_id) JOIN source ON id = source_id "
             "   WHERE utc_offset IS NOT NULL AND is_log ORDER BY rank), 0) "
             "FROM source_order o JOIN source s ON s.id = o.source_id LEFT JOIN source_zone z ON z.source_id = s.id "
             "ORDER BY o.rank");
         row.step();) {
        feeds_.push_back(
            {.source_id = row.integer(0), .clock = row.integer(1) - row.integer(2), .offset = row.integer(2)});
    }
    for (std::size_t i = 0; i < feeds_.size(); ++i) {
        enqueue(i);
    }
}

std::shared_ptr<const EventForm> EventMerge::form_numbered(std::int64_t id) {
    constexpr std::size_t most_remembered = 10'000;
    if (recent_forms_.size() >= most_remembered) {
        recent_forms_.clear();
    }
    std::shared_ptr<const EventForm>& form = recent_forms_[id];
    if (!form) {
        form_.with(id).step();
        form = std::make_shared<EventForm>(
            EventForm{form_.string(0), form_.string(1), form_.string(2), form_.string(3), form_.maybe_integer(4)});
        form_.reset();
    }
    return form;
}

void EventMerge::refill(Feed& feed) {
    const std::size_t batch = std::clamp<std::size_t>(8192 / feeds_.size(), 2, 1024);
    feed.rows.clear();
    feed.position = 0;
    for (rows_.with(feed.source_id, feed.next_line); !feed.exhausted;) {
        feed.exhausted = !rows_.step();
        feed.next_line = feed.exhausted ? 0 : rows_.integer(1);
        if (feed.exhausted || (feed.rows.size() >= batch && feed.next_line != feed.rows.back().second.line)) {
            break;
        }
        RawEvent event{.id = rows_.integer(0),
                       .source_id = feed.source_id,
                       .line = feed.next_line,
                       .form = form_numbered(rows_.integer(3)),
                       .table = rows_.string(6),
                       .target_table = rows_.string(4),
                       .table_id = rows_.maybe_integer(5)};
        event.task = rows_.is_null(7) ? event.form->task : rows_.text(7);
        if (const auto local = rows_.maybe_integer(2)) {
            event.utc = clocks_.moment(feed.source_id, event.line, {*local, 0, event.form->offset_minutes}).utc;
            feed.offset = event.utc ? *local - *event.utc : feed.offset;
            feed.clock = std::max(feed.clock, *local - feed.offset);
        }
        feed.rows.emplace_back(feed.clock, std::move(event));
    }
    rows_.reset();
}

void EventMerge::enqueue(std::size_t index) {
    Feed& feed = feeds_[index];
    if (feed.position == feed.rows.size()) {
        refill(feed);
    }
    if (feed.rows.empty()) {
        feed.rows.shrink_to_fit();
    } else {
        queue_.emplace(feed.rows[feed.position].first, index);
    }
}

const RawEvent* EventMerge::next() {
    if (current_) {
        enqueue(*current_);
    }
    if (queue_.empty()) {
        current_.reset();
        return nullptr;
    }
    current_ = queue_.top().second;
    queue_.pop();
    Feed& feed = feeds_[*current_];
    return &feed.rows[feed.position++].second;
}

} // namespace lostrow::link
