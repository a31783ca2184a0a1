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
    explicit Thinner(std::vector<Occurrence>& kept) : kept_(kept) {}

    void add(const Occurrence& one, const std::string& task, bool is_thinned) {
        if (!is_thinned || !one.time) {
            runs_.erase(task);
            kept_.push_back(one);
            return;
        }
        const auto [run, is_first] = runs_.try_emplace(task, Run{*one.time});
        Run& held = run->second;
        if (held.latest) {
            kept_[*held.latest] = one;
        } else {
            held.latest = is_first ? std::nullopt : std::optional(kept_.size());
            kept_.push_back(one);
        }
        if (held.latest && std::abs(*one.time - held.kept_at) >= 30 * one_minute) {
            held = {*one.time};
        }
        has_replaced_ = has_replaced_ || !is_first;
    }

    void finish() {
        if (has_replaced_) {
            std::ranges::sort(kept_, {}, &Occurrence::line);
        }
    }

private:
    struct Run {
        Micros kept_at = 0;
        std::optional<std::size_t> latest; ///< The one that the next reading replaces.
    };

    std::vector<Occurrence>& kept_;
    std::map<std::string, Run> runs_;
    bool has_replaced_ = false;
};

/// Turns away most of the records below info by their first bytes.
class QuietFilter {
public:
    QuietFilter(const catalog::Catalog& catalog, std::string_view format) : prefixes_(catalog.quiet_prefixes(format)) {
        for (const std::string_view prefix : prefixes_.value_or(std::vector<std::string_view>())) {
            starts_a_prefix_[static_cast<unsigned char>(prefix[0])] = true;
        }
    }

    bool may_be_an_event(std::string_view text) const {
        return !prefixes_ ||
               (!text.empty() && starts_a_prefix_[static_cast<unsigned char>(text[0])] &&
                std::ranges::any_of(*prefixes_, [&](std::string_view one) { return text.starts_with(one); }));
    }

private:
    std::optional<std::vector<std::string_view>> prefixes_;
    std::array<bool, 256> starts_a_prefix_{};
};

/// What the catalog makes of a message.
struct Meaning {
    const catalog::Message* entry = nullptr;
    std::optional<std::size_t> event;
};

} // namespace

void classify_block(const catalog::Catalog& catalog, std::string_view format, const Block& block, Classified& result) {
    result.events.clear();
    result.occurrences.clear();
    result.templates.clear();
    if (!catalog.reads(format)) {
        return;
    }
    const QuietFilter quiet(catalog, format);
    Thinner thinner(result.occurrences);
    // A storm repeats a few messages, so each different one is read once.
    RowIds message_ids;
    std::vector<Meaning> meanings(1);
    for (std::size_t i = 0; i < block.size(); ++i) {
        const Block::Shape& shape = block.shapes()[block.shape_index(i)];
        if (shape.kind != RecordKind::message ||
            (shape.severity >= Severity::trace && !quiet.may_be_an_event(block.message(i)))) {
            continue;
        }
        const auto [id, is_new] =
            message_ids.of(key_of_row({static_cast<std::int64_t>(block.shape_index(i))}, {block.message(i)}));
        if (is_new) {
            catalog::Classification found = catalog.classify(format, block.record(i));
            meanings.push_back({found.message, found.event ? std::optional(result.events.size()) : std::nullopt});
            if (found.event) {
                result.events.emplace_back(std::move(*found.event), true);
            }
        }
        const auto& [entry, event] = meanings[static_cast<std::size_t>(id)];
        if (event) {
            thinner.add({block.line(i), shape.has_time ? std::optional(block.local_time(i)) : std::nullopt, *event},
                        result.events[*event].event.task, entry != nullptr && entry->is_thinned);
        }
        if (entry == nullptr && shape.severity != Severity::none && shape.severity < Severity::trace) {
            result.templates.add(block.record(i));
        }
    }
    thinner.finish();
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
            events.add_classified(source.integer(0), classified.events, classified.occurrences);
            templates.merge(classified.templates);
        }
        events.finish_file();
        rows.templates(source.integer(0), templates);
    }
}

} // namespace lostrow::store
