#include "link/core_steps.hpp"
#include "link/record_hash.hpp"
#include "lostrow/store/records.hpp"

#include <unordered_map>

/// A table that is exported again holds its old rows again. Rows come in any order, so they are matched as sets.
namespace lostrow::link {
namespace {

struct Export {
    std::int64_t id = 0;
    Micros from = 0; ///< With `to`, the time that it shares with other exports.
    Micros to = 0;
};

struct Row {
    std::int64_t first_held_by = 0;
    std::int64_t most = 0; ///< In any one of the earlier files, so that true repeats survive.
    std::int64_t counted_in = 0;
    std::int64_t count = 0;
};

/// Adds the file's rows to `rows`, and marks those that were there.
void mark_repeats(store::Database& db, const Export& file, std::unordered_map<std::uint64_t, Row>& rows) {
    store::Statement insert = db.prepare("INSERT INTO shadow VALUES (?, ?, ?, ?)");
    store::RecordCursor records(
        db, {.source_id = file.id, .from = file.from, .to = file.to, .messages_only = true, .with_repeats = true});
    while (const store::StoredRecord* stored = records.next()) {
        const Record& record = stored->record;
        Row& row = rows.try_emplace(record_hash(record), Row{file.id}).first->second;
        if (row.counted_in != file.id) {
            row = {row.first_held_by, std::max(row.most, row.count), file.id};
        }
        if (++row.count <= row.most) {
            insert.run(file.id, record.line, record.line + std::ranges::count(record.raw, '\n'), row.first_held_by);
        }
    }
}

} // namespace

void link_repeated_rows(const StepInput& input) {
    std::unordered_map<std::uint64_t, Row> rows;
    std::string kind;
    for (store::Statement row = input.db.query(
             "WITH timed AS (SELECT id, format || ' ' || coalesce(side, '') AS kind, first_us, last_us, records, file "
             "               FROM source WHERE NOT is_log AND NOT is_binary AND first_us IS NOT NULL "
             "               AND status IN ('read', 'partial')), "
             "placed AS (SELECT *, row_number() OVER onward AS place, lead(first_us) OVER onward AS next_us, "
             "           max(last_us) OVER (onward ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reached_us "
             "           FROM timed WINDOW onward AS (PARTITION BY kind ORDER BY first_us, records DESC, file)) "
             "SELECT id, kind, iif(reached_us >= first_us, first_us, next_us) AS from_us, "
             "       iif(next_us <= last_us, last_us, reached_us) AS to_us "
             "FROM placed WHERE reached_us >= first_us OR next_us <= last_us ORDER BY kind, place");
         row.step();) {
        if (kind != row.text("kind")) {
            kind = row.text("kind");
            rows.clear();
        }
        mark_repeats(input.db, {row.integer("id"), row.integer("from_us"), row.integer("to_us")}, rows);
    }
}

} // namespace lostrow::link
