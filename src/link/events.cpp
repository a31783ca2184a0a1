#include "link/core_steps.hpp"
#include "link/event_merge.hpp"
#include "link/lanes.hpp"
#include "link/linked_rows.hpp"
#include "link/span_tracker.hpp"
#include "lostrow/model/text.hpp"

#include <unordered_map>

namespace lostrow::link {
namespace {

/// Gives each event the source's name for its table, from an id or from the target's name.
class TableNames {
public:
    TableNames(store::Database& db, Lanes& lanes)
        : db_(db), lanes_(lanes), new_alias_(db.prepare("INSERT OR IGNORE INTO table_alias VALUES (?, ?)")) {
        db.execute("INSERT OR IGNORE INTO table_alias "
                   "SELECT target_table, table_name FROM raw_wording WHERE target_table != table_name UNION "
                   "SELECT target_table, table_name FROM raw_change WHERE target_table != table_name");
        for (store::Statement row = db.query("SELECT lower(target_name), min(source_name) FROM table_alias "
                                             "GROUP BY target_name HAVING count(*) = 1");
             row.step();) {
            source_names_.emplace(row.text(0), row.text(1));
        }
    }

    std::string_view resolve(const RawEvent& event, std::int64_t lane) {
        if (!event.table.empty()) {
            if (event.table_id) {
                by_id_[key(lane, *event.table_id)] = event.table;
            }
            return event.table;
        }
        if (const std::string* name = event.table_id ? named(key(lane, *event.table_id)) : nullptr) {
            if (!event.target_table.empty() && !equals_ignoring_case(event.target_table, *name) &&
                source_names_.try_emplace(lower(event.target_table), *name).second) {
                new_alias_.run(event.target_table, *name);
            }
            return *name;
        }
        const auto alias =
            event.target_table.empty() ? source_names_.end() : source_names_.find(lower(event.target_table));
        return alias == source_names_.end() ? event.target_table : alias->second;
    }

private:
    static std::uint64_t key(std::int64_t lane, std::int64_t table_id) {
        return (static_cast<std::uint64_t>(lane) << 40U) + static_cast<std::uint64_t>(table_id);
    }

    /// An id can come before any line that names it. Then the first name that it is ever given holds.
    const std::string* named(std::uint64_t id) {
        if (!by_id_.contains(id) && !looked_ahead_) {
            looked_ahead_ = true;
            for (store::Statement row = db_.query(
                     "SELECT r.source_id, r.line, r.task, r.table_id, r.table_name FROM source_order o "
                     "CROSS JOIN raw_event r ON r.source_id = o.source_id "
                     "WHERE EXISTS (SELECT 1 FROM raw_wording WHERE table_id NOT NULL AND table_name NOT NULL) "
                     "AND r.table_id NOT NULL AND r.table_name NOT NULL ORDER BY o.rank, r.line");
                 row.step();) {
                by_id_.try_emplace(key(lanes_.lane_of(row.integer(0), row.integer(1), row.string(2)), row.integer(3)),
                                   row.text(4));
            }
        }
        const auto found = by_id_.find(id);
        return found == by_id_.end() ? nullptr : &found->second;
    }

    store::Database& db_;
    Lanes& lanes_;
    store::Statement new_alias_;
    std::unordered_map<std::uint64_t, std::string> by_id_;
    std::unordered_map<std::string, std::string> source_names_;
    bool looked_ahead_ = false;
};

} // namespace

void link_events(const StepInput& input) {
    store::Database& db = input.db;
    Lanes lanes(db);
    TableNames tables(db, lanes);
    LinkedRows rows(db);
    store::Statement attribute = db.prepare("SELECT attrs ->> ? FROM raw_event WHERE id = ?");
    SpanTracker spans(input.catalog.spans(), [&](const SpanTracker::Span& span) { rows.add(span); });

    EventMerge merge(db);
    const RawEvent* event = nullptr;
    SpanTracker::Sighting sighting;
    sighting.attribute = [&](const std::string& name) {
        return attribute.with(name, event->id).step() ? attribute.string(0) : "";
    };
    while ((event = merge.next()) != nullptr) {
        ++sighting.seq;
        sighting.lane = lanes.lane_of(event->source_id, event->line, event->task);
        sighting.product = lanes.product_of(event->source_id);
        sighting.kind = event->form->kind;
        sighting.thread = event->form->thread;
        sighting.table = tables.resolve(*event, sighting.lane);
        const std::string_view table = sighting.table.empty() ? spans.lent_table(sighting) : sighting.table;
        rows.add(sighting.seq, sighting.lane, *event, table);
        spans.see(sighting);
    }
    spans.finish();
    lanes.finish();
    attribute.reset();
    rows.finish();
    db.execute("CREATE INDEX lane_by_source ON lane_source (source_id)");
}

} // namespace lostrow::link
