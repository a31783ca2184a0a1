#include "link/core_steps.hpp"
#include "link/event_merge.hpp"
#include "link/linked_rows.hpp"
#include "link/span_tracker.hpp"
#include "link/table_names.hpp"

namespace lostrow::link {
namespace {

void write_events_and_spans(const StepInput& input, LinkedRows& rows) {
    store::Database& db = input.db;
    Lanes lanes(db);
    EventParts parts(db);
    TableNames tables(db, parts, lanes);
    store::Statement attribute = db.prepare("SELECT attrs ->> ? FROM raw_wording WHERE id = ?");
    SpanTracker spans(input.catalog.spans(), [&](const SpanTracker::Span& span) { rows.add(span); });

    EventMerge merge(db, parts);
    const RawEvent* event = nullptr;
    SpanTracker::Sighting sighting;
    sighting.attribute = [&](const std::string& name) {
        return attribute.with(name, event->wording).step() ? attribute.string(0) : "";
    };
    while ((event = merge.next()) != nullptr) {
        const EventForm& form = parts.form(event->form);
        ++sighting.seq;
        sighting.lane =
            lanes.lane_of(event->source_id, event->line, event->fixed_task ? *event->fixed_task : form.task);
        sighting.product = lanes.product_of(event->source_id);
        sighting.kind = form.kind;
        sighting.thread = form.thread;
        NamedTable* table = tables.resolve(event->names, sighting.lane);
        sighting.table = table == nullptr ? std::string_view() : table->name;
        const std::string_view lent = spans.see(sighting);
        rows.add(sighting.seq, sighting.lane, *event, form, table != nullptr ? table : parts.table_named(lent));
    }
    spans.finish();
    lanes.finish();
}

} // namespace

void link_events(const StepInput& input) {
    LinkedRows rows(input.db);
    write_events_and_spans(input, rows); // What it held is freed before the indexes are sorted.
    rows.finish();
    input.db.execute("CREATE INDEX lane_by_source ON lane_source (source_id)");
}

} // namespace lostrow::link
