#include "store/classify_block.hpp"

#include "lostrow/store/ingest.hpp"
#include "store/sqlite.hpp"

#include <algorithm>
#include <map>

namespace lostrow::store {
namespace {

/// Of a task's unbroken run of routine readings in a block, keeps the first, the last, and one each half hour.
class Thinner {
public:
    void add(std::vector<Event>& events, Event event, bool is_thinned) {
        if (!is_thinned || !event.time) {
            runs_.erase(event.task);
            events.push_back(std::move(event));
            return;
        }
        const auto [run, is_first] = runs_.try_emplace(event.task, Run{event.time->local});
        Run& held = run->second;
        if (held.latest) {
            events[*held.latest] = std::move(event);
        } else {
            held.latest = is_first ? std::nullopt : std::optional(events.size());
            events.push_back(std::move(event));
        }
        if (held.latest && std::abs(events[*held.latest].time->local - held.kept_at) >= 30 * one_minute) {
            held = {events[*held.latest].time->local};
        }
        has_replaced_ = has_replaced_ || !is_first;
    }

    void finish(std::vector<Event>& events) const {
        if (has_replaced_) {
            std::ranges::sort(events, {}, &Event::line);
        }
    }

private:
    struct Run {
        Micros kept_at = 0;
        std::optional<std::size_t> latest; ///< The event that the next reading replaces.
    };

    std::map<std::string, Run> runs_;
    bool has_replaced_ = false;
};

} // namespace

void Classified::write_events(EventWriter& writer, std::int64_t source_id) const {
    for (const PreparedEvent& event : events) {
        writer.add(source_id, event);
    }
}

void classify_block(const catalog::Catalog& catalog, std::string_view format, const Block& block, Classified& result) {
    result.events.clear();
    result.templates.clear();
    if (!catalog.reads(format)) {
        return;
    }
    const auto prefixes = catalog.quiet_prefixes(format);
    std::array<bool, 256> starts_a_prefix{};
    for (const std::string_view prefix : prefixes.value_or(std::vector<std::string_view>())) {
        starts_a_prefix[static_cast<unsigned char>(prefix[0])] = true;
    }
    const auto may_be_an_event = [&](std::string_view text) {
        return !prefixes ||
               (!text.empty() && starts_a_prefix[static_cast<unsigned char>(text[0])] &&
                std::ranges::any_of(*prefixes, [&](std::string_view one) { return text.starts_with(one); }));
    };
    thread_local std::vector<Event> events;
    events.clear();
    Thinner thinner;
    for (std::size_t i = 0; i < block.size(); ++i) {
        const Block::Shape& shape = block.shapes()[block.shape_index(i)];
        if (shape.kind != RecordKind::message ||
            (shape.severity >= Severity::trace && !may_be_an_event(block.message(i)))) {
            continue;
        }
        const Record record = block.record(i);
        catalog::Classification found = catalog.classify(format, record);
        if (found.event) {
            thinner.add(events, std::move(*found.event), found.message != nullptr && found.message->is_thinned);
        }
        if (found.message == nullptr && record.severity != Severity::none && record.severity < Severity::trace) {
            result.templates.add(record);
        }
    }
    thinner.finish(events);
    for (Event& event : events) {
        result.events.emplace_back(std::move(event), true);
    }
}

void reclassify(Database& db, const catalog::Catalog& catalog) {
    delete_events(db, "from_catalog");
    db.execute("DELETE FROM template");
    EventWriter events(db);
    RowWriter rows(db);
    Statement blocks =
        db.prepare("SELECT text, layout FROM block JOIN block_data USING (id) WHERE source_id = ? ORDER BY first_line");
    Block block;
    Classified classified;
    for (Statement source = db.query("SELECT id, format FROM source WHERE format IS NOT NULL"); source.step();) {
        Templates templates;
        for (blocks.with(source.integer(0)); catalog.reads(source.text(1)) && blocks.step();) {
            if (!block.unpack(blocks.text(0), blocks.text(1))) {
                db.native().fail(SQLITE_CORRUPT);
            }
            classify_block(catalog, source.text(1), block, classified);
            classified.write_events(events, source.integer(0));
            templates.merge(classified.templates);
        }
        events.finish_file();
        rows.templates(source.integer(0), templates);
    }
}

} // namespace lostrow::store
