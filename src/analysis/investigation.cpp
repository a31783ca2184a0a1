#include "lostrow/analysis/investigation.hpp"

#include "catalog/toml_fields.hpp"
#include "lostrow/model/table_name.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/store/case_file.hpp"
#include "rules/kept_matches.hpp"
#include "store/connection.hpp"

#include <algorithm>

namespace lostrow::analysis {
namespace {

/// Only those that are being added. The tests check the built-in rules, so that no command pays for it.
void check_new_rules(link::OpenCase& opened, const std::vector<catalog::DataFile>& files) {
    if (files.empty()) {
        return;
    }
    for (const rules::Rule& rule : rules::load_rules(opened.catalog, files)) {
        if (rule.from_user) {
            rules::check_queries(rule, opened.db);
        }
    }
}

/// Runs inside the transaction that linked the case.
void complete_update(link::OpenCase& opened, const link::CaseRequest& request) {
    check_new_rules(opened, request.user_files);
    if (!store::is_temporary(opened.db) && rules::is_worth_keeping_matches(opened.db)) {
        store::shrink_cache(opened.db); // Each of a query's sorts takes as much again, on top of what reading left.
        rules::keep_matches(opened.db, rules::load_rules(opened.catalog), request.options.limits);
        store::expect_revisits(opened.db);
    }
}

rules::Rule rule_that_does_not_load(const catalog::DataFile& file, const Problem& fault) {
    const catalog::TomlFields fields(file);
    const std::string id = fields.text("id");
    return {.id = id,
            .label = replace_all(id, "-", " "),
            .verdict = {.title = fields.text("title", id)},
            .from_user = true,
            .file = file.name,
            .fault = fault};
}

/// A rule that the case holds loaded when it was stored. If it no longer does, the others must still answer.
std::vector<rules::Rule> load_stored_rules(const catalog::Catalog& catalog, std::vector<catalog::DataFile> files) {
    std::vector<rules::Rule> all;
    for (bool is_loaded = false; !is_loaded;) {
        try {
            std::ranges::move(rules::load_rules(catalog, files), std::back_inserter(all));
            is_loaded = true;
        } catch (const Error& error) {
            const auto bad = std::ranges::find(files, error.problem().file, &catalog::DataFile::name);
            if (bad == files.end()) {
                throw;
            }
            all.push_back(rule_that_does_not_load(*bad, error.problem()));
            files.erase(bad);
        }
    }
    std::ranges::stable_sort(all, {}, &rules::Rule::id);
    return all;
}

} // namespace

Investigation::Investigation(const link::CaseRequest& request)
    : case_(link::open_case(request, [&](link::OpenCase& opened) { complete_update(opened, request); })),
      limits_(request.options.limits) {}

const std::vector<rules::Rule>& Investigation::rules() {
    if (!rules_) {
        store::expect_revisits(case_.db);
        rules_ = load_stored_rules(case_.catalog, case_.user_files);
    }
    return *rules_;
}

const store::Clocks& Investigation::clocks() {
    if (!clocks_) {
        clocks_.emplace(case_.db);
    }
    return *clocks_;
}

std::string Investigation::source_table(std::string_view typed) {
    std::string name = normalize_table(typed);
    const std::vector<std::string> sources =
        case_.db.texts("SELECT DISTINCT source_name FROM table_alias WHERE same_table(target_name, ?1) AND NOT EXISTS "
                       "(SELECT 1 FROM table_alias WHERE same_table(source_name, ?1))",
                       name);
    return sources.size() == 1 ? sources.front() : name;
}

} // namespace lostrow::analysis
