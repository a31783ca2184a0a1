#include "rules/kept_matches.hpp"

#include "lostrow/model/text.hpp"
#include "model/quoting.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lostrow::rules {
namespace {

void bind_cell(store::Statement& insert, const store::Statement& row, int column) {
    switch (row.type(column)) {
    case store::ValueType::null: return insert.bind(column + 1, std::nullopt);
    case store::ValueType::integer: return insert.bind(column + 1, row.integer(column));
    case store::ValueType::real: return insert.bind(column + 1, row.real(column));
    case store::ValueType::text: return insert.bind(column + 1, row.text(column));
    case store::ValueType::blob: return insert.bind(column + 1, store::Blob{row.text(column)});
    }
}

std::int64_t last_kept_row(store::Database& db) {
    return db.integer("SELECT max(rowid) FROM kept_row").value_or(0);
}

void keep_match(store::Database& db, const Rule& rule, std::int64_t max_steps) {
    store::Statement row = db.prepare_untrusted(rule.match, max_steps);
    if (row.column_count() > db.prepare("SELECT * FROM kept_row").column_count()) {
        return;
    }
    std::vector<std::string> names;
    std::vector<std::string> cells;
    for (int column = 0; column < row.column_count(); ++column) {
        names.emplace_back(row.column_name(column));
        cells.push_back(fmt::format("c{}", column));
    }
    store::Statement insert = db.prepare(fmt::format("INSERT INTO kept_row ({}) VALUES ({})", join(cells, ","),
                                                     join(std::vector<std::string>(cells.size(), "?"), ",")));
    const std::int64_t first_row = last_kept_row(db) + 1;
    for (; row.step(); insert.reset()) {
        for (int column = 0; column < row.column_count(); ++column) {
            bind_cell(insert, row, column);
        }
        insert.step();
    }
    db.run("INSERT OR IGNORE INTO kept_match VALUES (?, ?, ?, ?, ?)", rule.match, max_steps, json_array(names),
           first_row, last_kept_row(db));
}

} // namespace

std::array<std::pair<const char*, std::string_view>, 4> named_values(const Parameters& parameters) {
    return {{{":table", parameters.table}, {":op", parameters.op}, {":key", parameters.key}, {":at", parameters.at}}};
}

void keep_matches(store::Database& db, const std::vector<Rule>& rules, const Limits& limits) {
    const std::vector<std::string> products = db.texts("SELECT DISTINCT product FROM source");
    for (const Rule& rule : rules) {
        // A user's rule may read the clock, or a table of their own.
        if (rule.from_user ||
            (!rule.products.empty() && std::ranges::find_first_of(rule.products, products) == rule.products.end())) {
            continue;
        }
        const std::int64_t last_before = last_kept_row(db);
        try {
            keep_match(db, rule, limits.sql_steps);
        } catch (const StorageError&) {
            throw;
        } catch (const Error&) {
            db.run("DELETE FROM kept_row WHERE rowid > ?", last_before);
        }
    }
}

bool is_worth_keeping_matches(store::Database& db) {
    constexpr std::int64_t fewest_events = 200'000;  // With fewer, the rules take under half a second.
    constexpr std::int64_t fewest_records_each = 20; // With fewer, they add over a tenth to an ingest.
    const std::int64_t events = db.integer("SELECT max(seq) FROM event_row").value_or(0);
    return events >= fewest_events && db.integer("SELECT sum(records) FROM source") >= fewest_records_each * events;
}

std::optional<store::Statement> kept_match(store::Database& db, const Rule& rule, const Parameters& parameters,
                                           std::int64_t max_steps) {
    const auto is_set_and_named = [&](const auto& one) {
        return !one.second.empty() && contains(rule.match, one.first);
    };
    if (std::ranges::any_of(named_values(parameters), is_set_and_named)) {
        return std::nullopt;
    }
    store::Statement kept =
        db.query("SELECT * FROM kept_match WHERE match = ? AND max_steps <= ?", rule.match, max_steps);
    if (!kept.step()) {
        return std::nullopt;
    }
    std::vector<std::string> cells;
    for (const std::string& name : db.texts("SELECT value FROM json_each(?)", kept.text("columns"))) {
        cells.push_back(fmt::format("c{} AS {}", cells.size(), double_quoted(name)));
    }
    return db.query(
        fmt::format("SELECT {} FROM kept_row WHERE rowid BETWEEN ? AND ? ORDER BY kept_row.rowid", join(cells, ",")),
        kept.integer("first_row"), kept.integer("last_row"));
}

} // namespace lostrow::rules
