#include "analysis/trace/search.hpp"

#include "analysis/route/routes.hpp"
#include "lostrow/model/table_name.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>

namespace lostrow::analysis::tracing {

Search::Search(Investigation& case_to_search, const Suspect& missing, const std::vector<std::int64_t>& stated_objects)
    : investigation(case_to_search), suspect(missing), table(case_to_search.source_table(missing.table)),
      key(missing.key), object_ids(stated_objects.begin(), stated_objects.end()),
      route(missing.task.empty() ? Route() : route_of(case_to_search, missing)) {
    store::Database& db = investigation.db();
    read_sources();
    target_names_ = db.texts("SELECT target_name FROM table_alias WHERE same_table(source_name, ?)", table);
    for (auto row = db.query("SELECT name, min(position) FROM defined_columns WHERE side = 'source' AND "
                             "same_table(table_name, ?) GROUP BY upper(name) HAVING count(DISTINCT position) = 1",
                             table);
         row.step();) {
        key.set_position(row.text(0), static_cast<int>(row.integer(1)));
    }
    for (auto row = db.query("SELECT * FROM (SELECT DISTINCT table_name, table_id FROM raw_subject "
                             "WHERE table_name IS NOT NULL LIMIT -1) WHERE same_table(table_name, ?)",
                             bare_table());
         row.step();) {
        if (!is_table(row.text(0))) {
            namesakes_.push_back(row.string(0));
        } else if (!row.is_null(1)) {
            table_ids.insert(row.integer(1));
        }
    }
}

void Search::read_sources() {
    std::set<std::optional<Micros>> instants;
    for (auto row = investigation.db().query("SELECT s.id, s.file, s.format, s.is_log, s.first_us, s.last_us, "
                                             "(SELECT task FROM source_task WHERE source_id = s.id) "
                                             "FROM source_order o JOIN source s ON s.id = o.source_id ORDER BY o.rank");
         row.step();) {
        const std::vector<std::string> tasks =
            investigation.db().texts("SELECT task FROM source_task WHERE source_id = ?", row.integer(0));
        if (!tasks.empty() &&
            std::ranges::all_of(tasks, [&](const std::string& task) { return route.leaves_out(task); })) {
            continue;
        }
        files.push_back(
            {row.integer(0), row.string(1), row.string(2), row.string(6), row.maybe_integer(4), row.maybe_integer(5)});
        if (row.integer(3) != 0 && suspect.at) {
            has_logs = true;
            instants.insert(investigation.clocks().to_utc(row.integer(0), suspect.at->local));
        }
    }
    instants.erase(std::nullopt);
    if (suspect.at) {
        suspect_utc = suspect.at->utc || instants.size() != 1 ? suspect.at->utc : *instants.begin();
    }
}

bool Search::is_table(std::string_view name) const {
    return !name.empty() && same_table(name, table);
}

bool Search::may_be_target(std::string_view name) const {
    const auto is_name = [&](const std::string& other) { return same_table(name, other); };
    return is_table(name) ||
           (!name.empty() &&
            (std::ranges::any_of(target_names_, is_name) ||
             (target_names_.empty() && same_table(name, bare_table()) && std::ranges::none_of(namesakes_, is_name))));
}

std::string_view Search::bare_table() const {
    return std::string_view(table).substr(table.rfind('.') + 1);
}

bool Search::has_file_that(bool FileTraits::* trait) const {
    return std::ranges::any_of(files, [&](const SearchedFile& file) { return file_traits(file.format).*trait; });
}

Advice Search::advice(Topic about, std::string_view otherwise) const {
    for (const Advice& each : all_advice()) {
        const auto calls_for_it = [&](const SearchedFile& file) {
            return std::ranges::count(each.files, file.format) > 0;
        };
        if (each.about == about &&
            (std::ranges::any_of(files, calls_for_it) ||
             (each.when.empty() ? each.files.empty() : investigation.db().integer(each.when).has_value()))) {
            return each;
        }
    }
    return {std::string(otherwise)};
}

std::optional<Micros> Search::suspect_time_in(std::int64_t source_id) const {
    if (!suspect.at) {
        return std::nullopt;
    }
    return suspect.at->utc ? investigation.clocks().to_local(source_id, *suspect.at->utc) : suspect.at->local;
}

ProductRows::ProductRows(const Search& search, Query query,
                         std::initializer_list<std::pair<const char*, std::string_view>> parameters) {
    for (const std::string& sql : sql_of(query)) {
        statements_.push_back(search.investigation.db().prepare(sql));
        for (const auto& [name, value] : parameters) {
            statements_.back().bind_named(name, value);
        }
    }
}

bool ProductRows::step() {
    while (at_ < statements_.size() && !statements_[at_].step()) {
        ++at_;
    }
    return at_ < statements_.size();
}

} // namespace lostrow::analysis::tracing
