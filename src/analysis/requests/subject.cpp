#include "analysis/casework/cause.hpp"
#include "analysis/requests/wording.hpp"
#include "analysis/route/routes.hpp"
#include "link/configuration/name_changes.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "lostrow/model/text.hpp"
#include "model/product.hpp"

#include <algorithm>

namespace lostrow::analysis::requests {
namespace {

template <class... Values>
std::string only_text(store::Database& db, std::string_view sql, const Values&... values) {
    const std::vector<std::string> all = db.texts(sql, values...);
    return all.size() == 1 ? all.front() : "";
}

class SubjectBuilder {
public:
    SubjectBuilder(Investigation& investigation, const Answer& answer)
        : investigation_(investigation), db_(investigation.db()), answer_(answer) {
        const auto best = std::ranges::find_if(answer.findings, [](const Finding& f) {
            return f.is_stated_cause || (bears_on_row(f) && harms_rows(f.effect));
        });
        best_ = best == answer.findings.end() ? nullptr : &*best;
    }

    Subject build() {
        const std::string table = chosen_table();
        const TaskCoverage* task = chosen_task(table);
        add_task(task);
        const link::configuration::NameChanges names(db_, exported_task());
        add_table(table, names);
        add_keys(names);
        add_export_columns(names);
        add_times(task);
        add_state();
        add_derived_values();
        return std::move(subject_);
    }

private:
    void set(const std::string& name, std::string value) {
        if (!value.empty()) {
            subject_.values[name] = std::move(value);
        }
    }

    std::string task_setting(std::string_view name) {
        return only_text(db_, "SELECT DISTINCT value FROM task_settings WHERE name = ?1 AND (?2 = '' OR task = ?2)",
                         name, subject_.value("task"));
    }

    /// A log that names no task may still be that of the only export.
    std::string exported_task() {
        const std::string task = subject_.value("task");
        return task.empty() ? only_text(db_, "SELECT DISTINCT task FROM exported_setting WHERE task NOT NULL") : task;
    }

    /// The table that was asked about, or else that of the best finding, or else the only one.
    std::string chosen_table() {
        const Suspect& suspect = answer_.suspect;
        const std::string typed =
            suspect.table.empty() && !suspect.rows.empty() ? suspect.rows.front().table : suspect.table;
        if (!typed.empty()) {
            return investigation_.source_table(typed);
        }
        const std::string table = best_ != nullptr && !best_->table.empty()
                                      ? best_->table
                                      : only_text(db_, "SELECT DISTINCT table_name FROM event_table LIMIT 2");
        return table.find_first_of("*?") == std::string::npos ? table : "";
    }

    const TaskCoverage* chosen_task(const std::string& table) {
        const std::vector<TaskCoverage>& tasks = answer_.coverage.tasks;
        const std::vector<Hop>& hops = answer_.coverage.route.hops;
        const bool names_target = !answer_.suspect.task.empty() || (hops.size() > 1 && !hops.back().task.empty());
        if (names_target && !hops.empty() && (best_ == nullptr || best_->task.empty())) {
            const auto named = std::ranges::find(tasks, hops.back().task, &TaskCoverage::task);
            if (named != tasks.end()) {
                return &*named;
            }
        }
        const std::string lane =
            tasks.size() < 2
                ? ""
                : only_text(db_, "SELECT DISTINCT lane FROM event_table WHERE same_table(table_name, ?1)", table);
        const auto found = std::ranges::find_if(tasks, [&](const TaskCoverage& task) {
            return tasks.size() == 1 || (best_ != nullptr && !best_->task.empty() ? task.task == best_->task
                                                                                  : std::to_string(task.lane) == lane);
        });
        return found == tasks.end() ? nullptr : &*found;
    }

    void add_task(const TaskCoverage* task) {
        const auto replicates = [](const std::string& name) {
            const Product* product = find_product(name);
            return product != nullptr && product->replicates;
        };
        const std::vector<std::string> products =
            db_.texts("SELECT product FROM sources GROUP BY product ORDER BY max(is_log) DESC, product");
        const auto first = std::ranges::find_if(products, replicates);
        set("product", first == products.end() ? "" : *first);
        set("task", only_text(db_, "SELECT task FROM task_profiles"));
        if (task != nullptr) {
            set("product", replicates(task->product) ? task->product : "");
            set("product_name", task->product_name);
            set("task", task->task);
        }
        for (const std::string side : {"source", "target"}) {
            set(side + "_dialect", only_text(db_, "SELECT DISTINCT dialect FROM defined_tables WHERE side = ?1", side));
            const std::string logged =
                task == nullptr ? "" : (side == "source" ? task->source_type : task->target_type);
            set(side + "_dialect",
                only_text(db_, "SELECT dialect FROM endpoint_dialect WHERE ?1 LIKE words ORDER BY rowid LIMIT 1",
                          logged.empty() ? task_setting(side + "_type") : logged));
        }
        const auto& fixed = library().source_dialects;
        if (const auto dialect = fixed.find(subject_.value("product")); dialect != fixed.end()) {
            set("source_dialect", dialect->second);
        }
    }

    void add_derived_values() {
        static const std::string agreed =
            "WITH agreed AS (SELECT name, min(value) AS value FROM task_settings WHERE :task IS NULL OR task = :task "
            "GROUP BY name HAVING min(value) = max(value) AND min(value) != '') ";
        for (const DerivedValue& value : library().values) {
            if (store::Statement row = subject_.query(db_, agreed + value.query); row.step()) {
                set(value.name, row.string(0));
            }
        }
    }

    void add_table(const std::string& chosen, const link::configuration::NameChanges& names) {
        if (chosen.empty()) {
            return;
        }
        const std::string spelled = only_text(db_, R"sql(
            SELECT min(name) FROM (SELECT DISTINCT table_name AS name FROM event_table
                                   WHERE same_table(table_name, ?1)
                                   UNION SELECT table_name FROM defined_tables WHERE side = 'source'
                                   UNION SELECT pattern FROM table_selection WHERE includes AND in_scope)
            WHERE name NOT GLOB '*[*?]*' AND same_table(name, ?1) AND length(name) >= length(?1)
            GROUP BY lower(name))sql",
                                              chosen);
        const std::string table = spelled.empty() ? folded_name(chosen, subject_.value("source_dialect")) : spelled;
        const std::string schema = task_setting("target_schema");
        add_names("source", table);
        const std::string changed = names.target_table(table);
        add_names("target", changed);
        if (!schema.empty() && subject_.value("target_owner") == subject_.value("source_owner")) {
            add_names("target", schema + "." + subject_.value("target_name"));
        }
        if (changed == table) {
            const std::string alias =
                only_text(db_, "SELECT target_name FROM table_alias WHERE source_name = ?1", table);
            const std::string owner = subject_.value("target_owner");
            add_names("target", alias.empty() || owner.empty() || contains(alias, ".") ? alias : owner + "." + alias);
        }
        add_names(
            "target",
            only_text(db_,
                      "SELECT own_name FROM defined_tables WHERE side = 'target' AND table_name = ?1 COLLATE NOCASE",
                      table));
        set("table", table);
        set("time_columns",
            join(db_.texts("SELECT name FROM defined_columns WHERE side = 'source' AND same_table(table_name, ?1) "
                           "AND (type LIKE 'date%' OR type LIKE 'timestamp%') ORDER BY position LIMIT 5",
                           table),
                 ", "));
    }

    void add_names(const std::string& side, const std::string& table) {
        if (!table.empty()) {
            const std::vector<std::string_view> parts = split(table, '.');
            set(side + "_table", table);
            set(side + "_name", std::string(parts.back()));
            subject_.values[side + "_owner"] = parts.size() > 1 ? parts[parts.size() - 2] : "";
        }
    }

    /// As that side's DDL spells it, if there is any.
    std::string defined_column(std::string_view side, const std::string& column) {
        const std::string defined = only_text(db_,
                                              "SELECT name FROM defined_columns WHERE side = ?1 AND "
                                              "same_table(table_name, ?2) AND name = ?3 COLLATE NOCASE",
                                              side, subject_.value("table"), column);
        return defined.empty() ? column : defined;
    }

    /// A target keeps the source's spelling of a column, unless the task or its own DDL says otherwise.
    std::string target_column(const std::string& column, const link::configuration::NameChanges& names) {
        const std::string table = subject_.value("table");
        const std::string renamed = only_text(db_, R"sql(
            SELECT DISTINCT attrs ->> 'to' FROM exported_setting
            WHERE name = 'column_renamed' AND in_scope AND attrs ->> 'to' <> '' AND same_table(table_name, ?1)
              AND value = ?2 COLLATE NOCASE AND (?3 = '' OR coalesce(task, ?3) = ?3))sql",
                                              table, column, subject_.value("task"));
        const std::string changed = names.target_column(table, column);
        return defined_column("target", changed == column && !renamed.empty() ? renamed : changed);
    }

    /// What two exports need in order to be compared: the key, and a time.
    void add_export_columns(const link::configuration::NameChanges& names) {
        const Suspect& suspect = answer_.suspect;
        set("may_compare", suspect.table.empty() || suspect.comparison || !suspect.rows.empty() ? "" : "1");
        static const std::string defined =
            "SELECT name FROM defined_columns WHERE side = 'source' AND same_table(table_name, ?1) AND ";
        std::vector<std::string> columns = db_.texts(defined + "in_key ORDER BY position", subject_.value("table"));
        if (columns.empty()) {
            std::ranges::transform(subject_.source_key, std::back_inserter(columns), &ColumnValue::column);
        }
        if (columns.empty()) {
            return;
        }
        const std::vector<std::string> time = db_.texts(
            defined + "NOT in_key AND (type LIKE 'date%' OR type LIKE 'timestamp%') ORDER BY position LIMIT 1",
            subject_.value("table"));
        set("export_lacks_time", time.empty() ? "the column that says when each row changed" : "");
        columns.insert(columns.end(), time.begin(), time.end());
        set("source_export_columns", join(columns, "\n"));
        std::ranges::transform(columns, columns.begin(),
                               [&](const std::string& name) { return target_column(name, names); });
        set("target_export_columns", join(columns, "\n"));
    }

    void add_keys(const link::configuration::NameChanges& names) {
        for (const ColumnValue& typed : answer_.suspect.key) {
            const std::string column =
                defined_column("source", folded_name(typed.column, subject_.value("source_dialect")));
            subject_.source_key.push_back({column, typed.value});
            subject_.target_key.push_back({target_column(column, names), typed.value});
        }
        set("has_key", answer_.suspect.key.empty() ? "" : "1");
    }

    void add_times(const TaskCoverage* task) {
        const Suspect& suspect = answer_.suspect;
        if (task != nullptr && task->period.start && task->period.end) {
            set("logs_from", format_readable(task->period.start->local));
            set("logs_to", format_readable(task->period.end->local));
        }
        if (task != nullptr && !task->holes.empty() && task->holes.front().when.start && task->holes.front().when.end) {
            set("hole_from", format_readable(task->holes.front().when.start->local));
            set("hole_to", format_readable(task->holes.front().when.end->local));
        }
        const std::optional<Moment> at = suspect.at || suspect.rows.empty() ? suspect.at : suspect.rows.front().time;
        if (!at) {
            return;
        }
        const store::Clocks& clocks = investigation_.clocks();
        const std::int64_t log = task == nullptr ? 0 : task->source_id;
        const Micros local = at->utc ? clocks.to_local(log, *at->utc).value_or(at->local) : at->local;
        const std::optional<Micros> utc = at->utc ? at->utc : clocks.to_utc(log, local);
        set("at", format_readable(local));
        set("from", format_readable(local - suspect.window));
        set("to", format_readable(local + suspect.window));
        // With no known zone, the bound is moved back by the most that any zone is ahead of UTC.
        set("from_utc", format_readable(utc.value_or(local - 14 * one_hour) - suspect.window));
    }

    void add_state() {
        const Coverage& coverage = answer_.coverage;
        set("coverage", coverage.status ? std::string(name_of(*coverage.status)) : "");
        set("phase", coverage.phase);
        set("has_excerpt", coverage.excerpts.empty() ? "" : "1");
        set("missing_hops", hops_to_request(answer_));
        const bool explained = std::ranges::any_of(answer_.findings, [](const Finding& f) {
            return f.is_stated_cause || (bears_on_row(f) && harms_rows(f.effect) && f.certainty != Certainty::lead &&
                                         !f.is_symptom && f.explains_op);
        });
        const bool traced = answer_.trace && answer_.trace->is_conclusive();
        set("unexplained", !explained && !traced && subject_.values.contains("at") ? "1" : "");
        set("has_rows", answer_.suspect.rows.empty() ? "" : "1");
        const Finding* leading = leading_finding(answer_);
        const bool has_timed_lead = leading != nullptr && leading->relation && harms_rows(leading->effect) &&
                                    !leading->is_standing && !leading->is_symptom;
        set("has_timed_lead", has_timed_lead ? "1" : "");
    }

    Investigation& investigation_;
    store::Database& db_;
    const Answer& answer_;
    const Finding* best_;
    Subject subject_;
};

} // namespace

store::Statement Subject::query(store::Database& db, std::string_view sql) const {
    store::Statement statement = db.prepare(sql);
    for (const auto& [name, text] : values) {
        statement.bind_named((":" + name).c_str(), store::or_null(text));
    }
    return statement;
}

bool bears_on_row(const Finding& finding) {
    return finding.is_stated_cause || (finding.relation != Relation::elsewhere && finding.dismissed_because.empty() &&
                                       finding.effect != Effect::none);
}

Subject subject_of(Investigation& investigation, const Answer& answer) {
    return SubjectBuilder(investigation, answer).build();
}

} // namespace lostrow::analysis::requests
