#include "analysis/dossier/vouching.hpp"

#include "analysis/dossier/columns.hpp"
#include "lostrow/store/records.hpp"

namespace lostrow::analysis::dossier {
namespace {

// Each part is bounded. A name that is missed is masked, which costs only clarity.
constexpr std::string_view names_query = R"(
    SELECT task FROM lane
    UNION SELECT * FROM (SELECT DISTINCT table_name FROM event_table LIMIT 20000)
    UNION SELECT * FROM (SELECT DISTINCT target_table FROM raw_subject LIMIT 20000)
    UNION SELECT * FROM (SELECT DISTINCT table_name FROM raw_setting LIMIT 20000)
    UNION SELECT * FROM (SELECT DISTINCT coalesce(table_name, '') || ' ' || coalesce(target_table, '')
                         FROM raw_change LIMIT 20000)
    UNION SELECT * FROM (SELECT source_name || ' ' || target_name FROM table_alias LIMIT 20000)
    UNION SELECT * FROM (SELECT DISTINCT component FROM level_count LIMIT 1000)
    UNION SELECT * FROM (SELECT DISTINCT value FROM settings
                         WHERE name IN ('source_type', 'target_type', 'product_name', 'column', 'field_list',
                                        'unique_index', 'source_endpoint', 'target_endpoint', 'target_schema')
                         LIMIT 20000)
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
    SELECT a.value FROM raw_event e, json_each(e.attrs) a
    WHERE e.source_id = ?1 AND e.line = ?2 AND a.key IN (
        'endpoint', 'component', 'column', 'columns', 'group', 'scn', 'lsn', 'sequence', 'version', 'logger', 'level',
        'mode', 'scope', 'handler', 'action', 'slot', 'previous', 'begin', 'repeated_code', 'process',
        'checkpoint_age', 'checkpoint_time', 'start_after'))";

constexpr std::string_view known_values_query = R"(
    SELECT DISTINCT c.value
    FROM (SELECT key_values, old_values, new_values FROM changes LIMIT 5000),
         json_each(json_array(json(key_values), json(old_values), json(new_values))) image, json_each(image.value) c
    WHERE length(c.value) BETWEEN 4 AND 200 LIMIT 50000)";

std::string with_products(std::string_view query, std::string_view operation, ReportTerms::List ReportTerms::* parts) {
    std::string whole(query);
    for (const std::string& part : report_terms(parts)) {
        whole.append(operation).append(" SELECT * FROM (" + part + ")");
    }
    return whole;
}

} // namespace

std::optional<SourceFile> find_source(store::Database& db, std::string_view file) {
    store::Statement row = db.query("SELECT id, format FROM source WHERE file = ?", file);
    if (!row.step()) {
        return std::nullopt;
    }
    const std::string format = text_in(row, "format");
    return SourceFile{number_in(row, "id"), format, file_kind(format).holds};
}

void read_records(store::Database& db, std::int64_t source_id, std::int64_t first_line, std::int64_t last_line,
                  const std::function<void(const Record&)>& use) {
    store::RecordCursor cursor(
        db, {.source_id = source_id, .first_line = first_line, .last_line = last_line, .with_repeats = true});
    while (const store::StoredRecord* stored = cursor.next()) {
        use(stored->record);
    }
}

std::vector<std::string> case_names(store::Database& db) {
    return db.texts(with_products(names_query, " UNION", &ReportTerms::safe_names));
}

std::vector<std::string> row_values(store::Database& db) {
    return db.texts(known_values_query);
}

LineReadings::LineReadings(store::Database& db)
    : identifiers_(db.prepare(with_products(identifiers_query, " UNION ALL", &ReportTerms::safe_identifiers))),
      event_(db.prepare("SELECT text, kind FROM raw_event WHERE source_id = ? AND line = ?")), changes_(db.prepare(R"(
          SELECT op, table_name, nullif(outcome, 'unknown') AS outcome, xid, key_values, old_values, new_values
          FROM changes WHERE source_id = ? AND line = ? LIMIT 3)")),
      image_(db.prepare("SELECT key, value FROM json_each(?)")) {}

std::vector<std::string> LineReadings::identifiers_at(std::int64_t source_id, std::int64_t line) {
    std::vector<std::string> identifiers;
    for (identifiers_.with(source_id, line); identifiers_.step();) {
        identifiers.push_back(identifiers_.string(0));
    }
    return identifiers;
}

std::optional<LineEvent> LineReadings::event_at(std::int64_t source_id, std::int64_t line) {
    std::optional<LineEvent> event;
    if (event_.with(source_id, line).step()) {
        event = {event_.string("kind"), event_.string("text")};
    }
    event_.reset();
    return event;
}

std::vector<LineChange> LineReadings::changes_at(std::int64_t source_id, std::int64_t line) {
    std::vector<LineChange> changes;
    for (changes_.with(source_id, line); changes_.step();) {
        changes.push_back({changes_.string("op"), changes_.string("table_name"), changes_.string("outcome"),
                           changes_.string("xid"), image_in("key_values"), image_in("old_values"),
                           image_in("new_values")});
    }
    return changes;
}

RowImage LineReadings::image_in(std::string_view column) {
    RowImage image;
    for (image_.with(changes_.text(column)); image_.step();) {
        image.push_back(
            {image_.string("key"), image_.is_null("value") ? std::nullopt : std::optional(image_.string("value"))});
    }
    return image;
}

} // namespace lostrow::analysis::dossier
