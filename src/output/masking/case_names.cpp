#include "lostrow/model/text.hpp"
#include "output/masking/state.hpp"

#include <algorithm>

namespace lostrow::output::masking {
namespace {

// Each part is bounded. A name that is missed is masked, which costs only clarity.
constexpr std::string_view names_query = R"(
    SELECT task FROM lane
    UNION SELECT * FROM (SELECT DISTINCT table_name FROM event LIMIT 20000)
    UNION SELECT * FROM (SELECT DISTINCT target_table FROM raw_event LIMIT 20000)
    UNION SELECT * FROM (SELECT DISTINCT table_name FROM raw_setting LIMIT 20000)
    UNION SELECT * FROM (SELECT DISTINCT coalesce(table_name, '') || ' ' || coalesce(target_table, '')
                         FROM raw_change LIMIT 20000)
    UNION SELECT * FROM (SELECT source_name || ' ' || target_name FROM table_alias LIMIT 20000)
    UNION SELECT * FROM (SELECT DISTINCT component FROM level_count LIMIT 1000)
    UNION SELECT * FROM (SELECT DISTINCT value FROM settings
                         WHERE name IN ('source_type', 'target_type', 'product_name', 'column', 'field_list',
                                        'unique_index', 'source_endpoint', 'target_endpoint', 'target_schema')
                         LIMIT 20000)
    UNION SELECT * FROM (SELECT DISTINCT table_name || ' ' || coalesce(target_table, '') FROM gg_mapping LIMIT 20000)
    UNION SELECT * FROM (SELECT group_name FROM checkpoints LIMIT 1000)
    UNION SELECT c.key
          FROM (SELECT key_values, old_values, new_values FROM changes LIMIT 5000),
               json_each(json_array(json(key_values), json(old_values), json(new_values))) image,
               json_each(image.value) c)";

/// Attributes that name a thing or a place in a log, and never hold a row's data.
constexpr std::string_view identifiers_query = R"(
    SELECT coalesce(position, '') || ' ' || coalesce(xid, '') || ' ' || coalesce(code, '') || ' ' || coalesce(thread, '')
    FROM raw_event WHERE source_id = ?1 AND line = ?2
    UNION ALL
    SELECT coalesce(position, '') || ' ' || coalesce(xid, '') || ' ' || coalesce(scn, '')
    FROM raw_change WHERE source_id = ?1 AND line = ?2
    UNION ALL
    SELECT * FROM (SELECT e.attrs ->> 'csn' FROM source s CROSS JOIN raw_event e ON e.source_id = s.id
                   WHERE s.id = ?1 AND s.format = 'gg_checkpoints' LIMIT 500)
    UNION ALL
    SELECT iif(a.key = 'trail', regexp_capture(a.value, '([^/\\]*)$'), a.value)
    FROM raw_event e, json_each(e.attrs) a
    WHERE e.source_id = ?1 AND e.line = ?2 AND a.key IN (
        'endpoint', 'component', 'column', 'columns', 'group', 'trail', 'seqno', 'rba', 'csn', 'scn', 'lsn',
        'sequence', 'version', 'logger', 'level', 'mode', 'scope', 'handler', 'action', 'slot', 'previous', 'begin',
        'begin_rba', 'begin_seqno', 'failed_thread', 'repeated_code', 'high_watermark', 'low_watermark', 'process',
        'checkpoint_age', 'checkpoint_time', 'start_after', 'redo_thread', 'plog', 'ora'))";

} // namespace

void add_case_names(store::Database& db, SafeWords& words) {
    for (store::Statement row = db.query(names_query); row.step();) {
        words.add_name(row.text(0));
    }
}

void add_identifiers(store::Database& db, std::int64_t source_id, std::int64_t line, WordSet& wording) {
    for (store::Statement row = db.query(identifiers_query, source_id, line); row.step();) {
        for (const std::string_view word : words_of(row.text(0))) {
            wording.emplace(word);
        }
    }
}

Content SourceFile::content() const {
    const auto is_among = [this](std::string_view names) { return std::ranges::count(split_words(names), format) > 0; };
    if (is_among("replicate_log ggserr gg_report gg_params gg_console dbvisit_log dbvisit_console openedge_log "
                 "openedge_sync ddl")) {
        return Content::messages;
    }
    if (is_among("gg_checkpoints openedge_monitor tabanalys table_counts")) {
        return Content::figures;
    }
    return is_among("apply_exceptions gg_discard dbvisit_conflicts replicate_task") ? Content::rows_and_words
                                                                                    : Content::rows;
}

std::optional<SourceFile> find_source(store::Database& db, const std::string& file) {
    store::Statement row = db.query("SELECT id, format FROM source WHERE file = ?", std::string_view(file));
    return row.step() ? std::optional(SourceFile{row.integer(0), row.string(1)}) : std::nullopt;
}

} // namespace lostrow::output::masking
