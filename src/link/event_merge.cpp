#include "link/event_merge.hpp"

#include <algorithm>

namespace lostrow::link {
namespace {

bool has_rows(store::Database& db, const std::string& table) {
    return db.integer("SELECT 1 FROM " + table).has_value();
}

/// Most cases have no corrections, and each lookup that is left out saves a tenth of the step.
std::string raw_event_query(store::Database& db, bool has_fixes) {
    std::string sql = "SELECT r.line, r.local_us, r.form, r.subject, r.wording";
    sql += has_fixes ? ", f.table_name, f.task FROM event_occurrence r LEFT JOIN event_fix f ON f.raw_id = r.id "
                     : " FROM event_occurrence r ";
    sql += "WHERE r.source_id = ?1 AND r.line >= ?2 ";
    sql += has_rows(db, "hidden_event") ? "AND r.id NOT IN hidden_event " : "";
    sql += has_rows(db, "shadow") ? "AND r.line > coalesce((SELECT last_line FROM shadow WHERE source_id = ?1 "
                                    "AND first_line <= r.line ORDER BY first_line DESC LIMIT 1), -1) "
                                  : "";
    return sql + "ORDER BY r.line, r.from_catalog, r.number";
}

} // namespace

EventMerge::EventMerge(store::Database& db, EventParts& parts)
    : parts_(parts), clocks_(db), has_fixes_(has_rows(db, "event_fix")),
      rows_(db.prepare(raw_event_query(db, has_fixes_))) {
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

void EventMerge::add_row(Feed& feed) {
    auto& [clock, event] = feed.rows.emplace_back();
    event.source_id = feed.source_id;
    event.line = feed.next_line;
    event.local = rows_.maybe_integer(1);
    event.form = rows_.integer(2);
    event.subject = rows_.integer(3);
    event.wording = rows_.integer(4);
    if (has_fixes_) {
        event.names.table = parts_.table_named(rows_.text(5));
        event.fixed_task = rows_.is_null(6) ? std::nullopt : std::optional(rows_.string(6));
    }
    if (event.local) {
        const Stamp stamp{*event.local, 0, parts_.form(event.form).offset_minutes};
        event.utc = clocks_.moment(feed.source_id, event.line, stamp).utc;
        feed.offset = event.utc ? stamp.local - *event.utc : feed.offset;
        feed.clock = std::max(feed.clock, stamp.local - feed.offset);
    }
    clock = feed.clock;
}

void EventMerge::refill(Feed& feed) {
    const std::size_t batch = std::clamp<std::size_t>(8192 / feeds_.size(), 2, 1024);
    feed.rows.clear();
    feed.position = 0;
    for (rows_.with(feed.source_id, feed.next_line); !feed.exhausted; add_row(feed)) {
        feed.exhausted = !rows_.step();
        feed.next_line = feed.exhausted ? 0 : rows_.integer(0);
        if (feed.exhausted || (feed.rows.size() >= batch && feed.next_line != feed.rows.back().second.line)) {
            break;
        }
    }
    rows_.reset();
    // With many tables each of these misses the processor's cache, and in a loop of their own the waits overlap.
    for (auto& [clock, event] : feed.rows) {
        if (event.subject != 0) {
            NamedTable* const fixed = event.names.table;
            event.names = parts_.subject(event.subject);
            event.names.table = fixed != nullptr ? fixed : event.names.table;
        }
    }
    for (const auto& [clock, event] : feed.rows) {
        if (const NamedTable* table = event.names.table != nullptr ? event.names.table : event.names.target_table) {
            __builtin_prefetch(table->name.data());
        }
    }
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
        Feed& feed = feeds_[*current_];
        if (feed.position < feed.rows.size() &&
            (queue_.empty() || feed.rows[feed.position].first < queue_.top().first)) {
            return &feed.rows[feed.position++].second; // Files mostly follow one another, and then need no queue.
        }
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
