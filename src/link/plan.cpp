#include "link/plan.hpp"

#include "link/core_steps.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/text.hpp"
#include "model/built_in_files.hpp"
#include "model/product.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lostrow::link {
namespace {

/// The rest of the comment that starts with `label`.
std::string declared_after(std::string_view sql, const std::string& label) {
    const std::size_t at = sql.find("-- " + label);
    const std::string_view rest = at == std::string_view::npos ? "" : sql.substr(at + 3 + label.size());
    return std::string(trim(rest.substr(0, rest.find('\n'))));
}

bool names_overlap(std::string_view one, std::string_view other) {
    return one == other || one.substr(0, one.find(':')) == other || other.substr(0, other.find(':')) == one;
}

class StepSorter {
public:
    explicit StepSorter(std::vector<DeclaredStep> steps) : steps_(std::move(steps)), is_placed_(steps_.size()) {
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            written_.push_back(split_words(steps_[i].writes));
            if (written_[i].empty()) {
                schema_ += steps_[i].sql;
                place(i);
            }
        }
    }

    std::vector<DeclaredStep> sorted() && {
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            place(i);
        }
        return std::move(sorted_);
    }

private:
    std::string tables_behind(std::string_view names) const {
        std::string all;
        for (const std::string_view name : split_words(names)) {
            const std::string parts = declared_after(schema_, std::string(name) + " is a view of:");
            all += parts.empty() ? std::string(name) + " " : tables_behind(parts);
        }
        return all;
    }

    void place(std::size_t index) {
        if (is_placed_[index]) {
            return;
        }
        DeclaredStep step = steps_[index];
        if (const auto first = std::ranges::find(waiting_, step.name); first != waiting_.end()) {
            throw Error(fmt::format("link steps wait for each other: {} -> {}",
                                    join(std::vector<std::string>(first, waiting_.end()), " -> "), step.name),
                        "let one of them read only a part of the table, as in `reads: TABLE:PART`");
        }
        waiting_.emplace_back(step.name);
        step.reads = tables_behind(step.reads);
        for (const std::string_view name : split_words(step.reads)) {
            place_writers(name, index);
        }
        waiting_.pop_back();
        is_placed_[index] = true;
        sorted_.push_back(std::move(step));
    }

    void place_writers(std::string_view name, std::size_t reader) {
        bool is_known = false;
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            if (std::ranges::any_of(written_[i], [&](std::string_view one) { return names_overlap(one, name); })) {
                is_known = true;
                if (i != reader) {
                    place(i);
                }
            }
        }
        if (!is_known && !contains(schema_, fmt::format("CREATE TABLE {} ", name))) {
            throw Error(fmt::format("the link step {} reads {}, which nothing writes", steps_[reader].name, name),
                        "correct the name, or add it to the `writes` of the step that fills it");
        }
    }

    std::vector<DeclaredStep> steps_;
    std::vector<std::vector<std::string_view>> written_;
    std::vector<bool> is_placed_;
    std::string schema_;
    std::vector<std::string> waiting_;
    std::vector<DeclaredStep> sorted_;
};

void add_sql_steps(std::vector<DeclaredStep>& steps, const std::string& folder, std::string_view product) {
    for (const Resource& file : built_in_files(folder, ".sql")) {
        const std::string writes = declared_after(file.text, "writes:");
        steps.push_back({.name = file.path,
                         .reads = declared_after(file.text, "reads:"),
                         .writes = writes,
                         .product = writes.empty() || declared_after(file.text, "cases:") == "all" ? "" : product,
                         .sql = file.text});
    }
}

std::vector<DeclaredStep> declared_steps() {
    std::vector<DeclaredStep> steps = {
        {"overlaps", "source_task:named source_order", "shadow source_task:copied", link_overlaps},
        {"repeated_rows", "", "shadow", link_repeated_rows},
        {"zones", "source_task source_host zone_hint", "zone_hint zone_range source_zone", link_zones},
        {"events",
         "source_order source_task source_role source_zone zone_range shadow hidden_event event_fix table_alias",
         "event_row event_group event_table event_tally span span_kind lane lane_source:listed table_alias:logged",
         link_events},
        {"cuts", "events lane_source:listed shadow", "hole", link_cuts},
        {"changed_names", "", "table_alias:exported", configuration::alias_changed_names},
        {"definitions", "events table_alias exported_setting task_profiles",
         "defined_tables defined_columns definition_notes", configuration::compare_definitions}};
    add_sql_steps(steps, "src/link/", "");
    for (const Product& product : all_products()) {
        for (DeclaredStep& step : product.steps == nullptr ? std::vector<DeclaredStep>() : product.steps()) {
            step.product = product.name;
            steps.push_back(std::move(step));
        }
        add_sql_steps(steps, "src/products/" + product.name + "/link/", product.name);
    }
    return steps;
}

} // namespace

std::vector<DeclaredStep> in_running_order(std::vector<DeclaredStep> steps) {
    return StepSorter(std::move(steps)).sorted();
}

const std::vector<DeclaredStep>& planned_steps() {
    static const std::vector<DeclaredStep> plan = in_running_order(declared_steps());
    return plan;
}

std::vector<Step> registered_steps() {
    std::vector<Step> steps;
    for (const DeclaredStep& step : planned_steps()) {
        if (step.run != nullptr) {
            steps.push_back({static_cast<int>(steps.size()), step.product, step.run});
        }
    }
    return steps;
}

} // namespace lostrow::link
