#include "store/mask_again.hpp"

#include "input/masker.hpp"
#include "lostrow/formats/format.hpp"
#include "lostrow/input/credentials.hpp"
#include "store/block.hpp"
#include "store/event_writer.hpp"
#include "store/sqlite.hpp"
#include "store/word_filter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lostrow::store {
namespace {

/// The block's records with `text` in place of their own. Masking keeps every line end.
Block with_text(const Block& block, std::string_view text) {
    Block masked;
    for (std::size_t i = 0; i < block.size(); ++i) {
        Record record = block.record(i);
        std::size_t end = text.find('\n');
        for (auto more = std::ranges::count(record.raw, '\n'); more > 0; --more) {
            end = text.find('\n', end + 1);
        }
        const std::string_view raw = text.substr(0, end);
        text.remove_prefix(std::min(raw.size() + 1, text.size()));
        std::string message(record.text);
        if (raw != record.raw && block.has_separate_message(i)) {
            message = input::mask_credentials(message);
        } else if (raw != record.raw) {
            // The message keeps what stands before and after it, unless the secret was there.
            const auto before = static_cast<std::size_t>(record.text.data() - record.raw.data());
            const std::string_view after = record.raw.substr(before + record.text.size());
            const bool keeps_ends =
                raw.starts_with(record.raw.substr(0, before)) && raw.substr(before).ends_with(after);
            message = keeps_ends ? raw.substr(before, raw.size() - before - after.size()) : raw;
        }
        record.raw = raw;
        record.text = message;
        masked.add(record);
    }
    return masked;
}

void mask_blocks(Database& db, std::int64_t source_id, const formats::Format* format) {
    const formats::TextMask own_mask =
        format == nullptr || format->make_mask == nullptr ? nullptr : format->make_mask();
    std::optional<input::Masker> masker;
    Statement data = db.prepare("SELECT text, layout FROM block_data WHERE id = ?");
    Block block;
    for (Statement row = db.query("SELECT id FROM block WHERE source_id = ? ORDER BY first_line", source_id);
         row.step();) {
        if (!data.with(row.integer(0)).step() || !block.unpack(data.text(0), data.text(1))) {
            db.native().fail(SQLITE_CORRUPT);
        }
        data.reset();
        const std::string_view text = (masker ? *masker : masker.emplace(block.text())).mask(block.text());
        const std::string own_text = own_mask ? own_mask(text) : "";
        if ((own_mask ? own_text : text) == block.text()) {
            continue;
        }
        const Block masked = with_text(block, own_mask ? own_text : text);
        PackedBlock packed;
        std::string words;
        masked.pack(packed, Packing::small);
        build_word_filter({masked.text(), masked.separate_text()}, words);
        db.run("UPDATE block_data SET text = ?, layout = ? WHERE id = ?", Blob{packed.text}, Blob{packed.layout},
               row.integer(0));
        db.run("UPDATE block_words SET bloom = ? WHERE id = ?", Blob{words}, row.integer(0));
    }
}

void mask_column(Database& db, std::string_view table, std::string_view column, std::string_view rows) {
    Statement update = db.prepare(fmt::format("UPDATE {} SET {} = ? WHERE rowid = ?", table, column));
    for (Statement row = db.query(fmt::format("SELECT rowid, {} FROM {} WHERE {}", column, table, rows)); row.step();) {
        if (const std::string masked = input::mask_credentials(row.text(1)); masked != row.text(1)) {
            update.run(masked, row.integer(0));
        }
    }
}

} // namespace

void mask_again(Database& db) {
    for (Statement source = db.query("SELECT id, format FROM source WHERE format IS NOT NULL AND NOT is_binary");
         source.step();) {
        mask_blocks(db, source.integer("id"), formats::find_format(source.text("format")));
    }
    delete_events(db, "from_catalog");
    const std::string of_text = "source_id IN (SELECT id FROM source WHERE NOT is_binary)";
    for (const std::string_view column : {"text", "attrs"}) {
        mask_column(db, "raw_wording", column, "id IN (SELECT wording FROM raw_occurrence WHERE " + of_text + ")");
    }
    static constexpr auto columns =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"raw_change", "attrs"},
                                                                      {"raw_change", "key_values"},
                                                                      {"raw_change", "old_values"},
                                                                      {"raw_change", "new_values"},
                                                                      {"raw_setting", "value"},
                                                                      {"raw_setting", "attrs"},
                                                                      {"raw_problem", "excerpt"}});
    for (const auto& [table, column] : columns) {
        mask_column(db, table, column, of_text);
    }
}

} // namespace lostrow::store
