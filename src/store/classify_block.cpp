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

/// The same in every block.
RowKey key_of_shape(const Block::Shape& shape) {
    return key_of_row({static_cast<std::int64_t>(shape.severity), shape.has_time, shape.digits,
                       shape.offset_minutes.has_value(), shape.offset_minutes.value_or(0)},
                      {shape.component, shape.thread, shape.code, shape.task});
}

/// What the catalog makes of a message.
struct Meaning {
    bool is_known = true;
    bool is_thinned = false;
    std::optional<std::size_t> message; ///< Its place among those that make an event.
    std::string task;
};

/// A storm repeats a few messages, so each different one is read once.
class MessageReader {
public:
    MessageReader(const catalog::Catalog& catalog, std::string_view format, const Block& block,
                  const RepeatedMessages& repeated, BlockEvents& events)
        : catalog_(catalog), format_(format), block_(block), repeated_(repeated), events_(events) {
        std::ranges::transform(block.shapes(), std::back_inserter(shape_keys_), key_of_shape);
    }

    /// The place of this record's message among the different ones.
    std::size_t note(std::size_t record) {
        const auto [low, high] = shape_keys_[block_.shape_index(record)];
        const RowKey key =
            key_of_row({static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)}, {block_.message(record)});
        const auto [id, is_new] = ids_.of(key);
        if (is_new) {
            first_records_.push_back(record);
            keys_.push_back(key);
        }
        return static_cast<std::size_t>(id) - 1;
    }

    /// Of each different message that was noted.
    std::vector<Meaning> meanings() {
        const std::vector<StoredParts> stored = repeated_.find(keys_);
        std::vector<Meaning> all;
        all.reserve(keys_.size());
        for (std::size_t i = 0; i < keys_.size(); ++i) {
            all.push_back(read(first_records_[i], keys_[i], stored[i]));
        }
        return all;
    }

private:
    Meaning read(std::size_t record, const RowKey& key, const StoredParts& stored) {
        const std::string& own_task = block_.shapes()[block_.shape_index(record)].task;
        if (stored.form != 0) {
            events_.messages.push_back({.parts = stored});
            return {.message = events_.messages.size() - 1, .task = own_task};
        }
        catalog::Classification found = catalog_.classify(format_, block_.record(record));
        Meaning meaning{found.message != nullptr, found.message != nullptr && found.message->is_thinned};
        if (found.event) {
            meaning.message = events_.messages.size();
            meaning.task = found.event->task;
            const bool is_plain = meaning.is_known && !meaning.is_thinned && meaning.task == own_task;
            events_.messages.push_back(
                {.event = events_.prepared.size(), .key = is_plain ? std::optional(key) : std::nullopt});
            events_.prepared.emplace_back(std::move(*found.event), true);
        }
        return meaning;
    }

    const catalog::Catalog& catalog_;
    std::string_view format_;
    const Block& block_;
    const RepeatedMessages& repeated_;
    BlockEvents& events_;
    std::vector<RowKey> shape_keys_;
    RowIds ids_;
    std::vector<std::size_t> first_records_;
    std::vector<RowKey> keys_;
};

} // namespace

void classify_block(const catalog::Catalog& catalog, std::string_view format, const Block& block,
                    const RepeatedMessages& repeated, Classified& result) {
    result.events.prepared.clear();
    result.events.messages.clear();
    result.events.occurrences.clear();
    result.templates.clear();
    if (!catalog.reads(format)) {
        return;
    }
    const QuietFilter quiet(catalog, format);
    MessageReader messages(catalog, format, block, repeated, result.events);
    std::vector<std::pair<std::size_t, std::size_t>> records; // Each with the place of its message.
    for (std::size_t i = 0; i < block.size(); ++i) {
        const Block::Shape& shape = block.shapes()[block.shape_index(i)];
        if (shape.kind == RecordKind::message &&
            (shape.severity < Severity::trace || quiet.may_be_an_event(block.message(i)))) {
            records.emplace_back(i, messages.note(i));
        }
    }
    const std::vector<Meaning> meanings = messages.meanings();
    Thinner thinner(result.events.occurrences);
    for (const auto& [i, message] : records) {
        const Block::Shape& shape = block.shapes()[block.shape_index(i)];
        const Meaning& meaning = meanings[message];
        if (meaning.message) {
            const std::optional<Micros> time = shape.has_time ? std::optional(block.local_time(i)) : std::nullopt;
            thinner.add({block.line(i), time, *meaning.message}, meaning.task, meaning.is_thinned);
        }
        if (!meaning.is_known && shape.severity != Severity::none && shape.severity < Severity::trace) {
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
            classify_block(catalog, source.text(1), block, events.repeated(), classified);
            events.add_classified(source.integer(0), classified.events);
            templates.merge(classified.templates);
        }
        events.finish_file();
        rows.templates(source.integer(0), templates);
    }
}

} // namespace lostrow::store
