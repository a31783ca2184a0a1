#include "lostrow/rules/runner.hpp"

#include "lostrow/model/text.hpp"
#include "model/product.hpp"
#include "rules/diagnosis.hpp"
#include "rules/kept_matches.hpp"
#include "rules/sentences.hpp"
#include "store/too_many_steps.hpp"

#include <algorithm>

namespace lostrow::rules {
namespace {

/// "task log or task export": each format as a support engineer would call it.
std::string describe_formats(const std::vector<std::string>& formats) {
    std::vector<std::string> names;
    names.reserve(formats.size());
    for (const std::string& format : formats) {
        names.push_back(file_kind(format).called);
    }
    return join(names, " or ");
}

} // namespace

/// A rule's match, read as episodes.
class Runner::Match final : public Episode {
public:
    Match(Runner& runner, const Rule& rule) : runner_(runner), rule_(rule), row_(rows_of(runner, rule)) {
        static constexpr std::array<std::string_view, column_count> names = {
            "task",     "product",  "table_name", "tables",   "file",           "line",    "time",
            "end_file", "end_line", "end_time",   "ongoing",  "evidence",       "variant", "fold",
            "count",    "recalled", "timing",     "loses_at", "on_source_clock"};
        std::ranges::transform(names, columns_.begin(), [&](std::string_view name) { return row_.column_index(name); });
        diagnosis_column_ = row_.column_index(diagnosis_column);
        for (const std::string& name : rule.sums) {
            sum_columns_.push_back(row_.column_index(name));
        }
    }

    bool next() {
        if (!row_.step()) {
            return false;
        }
        variant = text(Column::variant);
        verdict = &verdict_for(variant);
        timing = from_name<Timing>(text(Column::timing)).value_or(verdict->timing);
        loses_at = stage_of_loss();
        skips = verdict->skips;
        diagnosis_.read(diagnosis_column_ < 0 ? "" : row_.text(diagnosis_column_));
        cause = diagnosis_.cause().empty() ? verdict->cause : diagnosis_.cause();
        fold = text(Column::fold);
        task = text(Column::task);
        table = text(Column::table_name);
        other_tables =
            text(Column::tables).empty()
                ? std::vector<std::string>{}
                : runner_.db_.texts("SELECT value FROM json_each(?) WHERE value IS NOT NULL", text(Column::tables));
        const File* file = find_file(text(Column::file));
        const File* end_file = text(Column::end_file).empty() ? file : find_file(text(Column::end_file));
        product = text(Column::product);
        if (product.empty()) {
            product = rule_.products.size() == 1 ? rule_.products[0]
                                                 : (file != nullptr ? std::string_view(file->product) : "");
        }
        when = {moment(file, number(Column::line), text(Column::time)),
                moment(end_file, number(Column::end_line, number(Column::line)), text(Column::end_time)),
                number(Column::ongoing) != 0};
        is_from_log = file == nullptr || file->is_log;
        is_on_source_clock = number(Column::on_source_clock) != 0;
        recalled = number(Column::recalled) != 0;
        count = number(Column::count, 1);
        sums.clear();
        for (const int column : sum_columns_) {
            sums.push_back(row_.integer(column));
        }
        return true;
    }

    Cells cells() const override { return cells_of(row_); }

    std::vector<Evidence> evidence() const override {
        std::vector<Evidence> all;
        const auto add = [&](std::string_view name, std::int64_t line) {
            const File* file = find_file(name);
            const Evidence one{std::string(name), line, file != nullptr && file->is_binary};
            if (file != nullptr && (line > 0 || one.is_offset) && std::ranges::find(all, one) == all.end()) {
                all.push_back(one);
            }
        };
        add(text(Column::file), number(Column::line));
        if (const std::optional<std::int64_t> seq = diagnosis_.seq()) {
            if (!place_) {
                place_ = runner_.db_.prepare("SELECT file, line FROM events WHERE seq = ?");
            }
            for (place_->with(*seq); place_->step();) {
                add(place_->text("file"), place_->integer("line"));
            }
        }
        if (!text(Column::evidence).empty()) {
            for (store::Statement pair = runner_.db_.query("SELECT value ->> 0, value ->> 1 FROM json_each(?) LIMIT 40",
                                                           text(Column::evidence));
                 pair.step();) {
                add(pair.text(0), pair.integer(1));
            }
        }
        if (!text(Column::end_line).empty()) {
            add(text(text(Column::end_file).empty() ? Column::file : Column::end_file), number(Column::end_line));
        }
        return all;
    }

private:
    enum class Column : std::uint8_t {
        task,
        product,
        table_name,
        tables,
        file,
        line,
        time,
        end_file,
        end_line,
        end_time,
        ongoing,
        evidence,
        variant,
        fold,
        count,
        recalled,
        timing,
        loses_at,
        on_source_clock
    };
    static constexpr std::size_t column_count = static_cast<std::size_t>(Column::on_source_clock) + 1;

    static store::Statement rows_of(Runner& runner, const Rule& rule) {
        std::optional<store::Statement> kept = runner.has_kept_matches_
                                                   ? kept_match(runner.db_, rule, runner.parameters_, runner.max_steps_)
                                                   : std::nullopt;
        return kept ? std::move(*kept) : runner.prepare(rule.match);
    }

    std::string_view text(Column column) const {
        const int index = columns_[static_cast<std::size_t>(column)];
        return index < 0 ? "" : row_.text(index);
    }

    std::int64_t number(Column column, std::int64_t otherwise = 0) const {
        const int index = columns_[static_cast<std::size_t>(column)];
        return index < 0 ? otherwise : row_.maybe_integer(index).value_or(otherwise);
    }

    const Verdict& verdict_for(std::string_view name) const {
        const auto found = name.empty() ? rule_.variants.end() : rule_.variants.find(std::string(name));
        if (found == rule_.variants.end() && !name.empty()) {
            throw Error("the query gave the variant '" + std::string(name) + "', which the rule does not define",
                        "add [variants." + std::string(name) + "], or give NULL for the rule's own wording");
        }
        return name.empty() ? rule_.verdict : found->second;
    }

    std::optional<LossStage> stage_of_loss() const {
        const std::string_view name = text(Column::loses_at);
        const auto stage = from_name<LossStage>(name);
        if (!stage && !name.empty()) {
            throw Error("the query gave '" + std::string(name) + "' as loses_at, which is not a stage",
                        "give capture, transport or apply, or NULL for the rule's own");
        }
        return stage ? stage : verdict->loses_at;
    }

    const File* find_file(std::string_view name) const {
        const auto found = runner_.files_.find(name);
        return found == runner_.files_.end() ? nullptr : &found->second;
    }

    std::optional<Moment> moment(const File* file, std::int64_t line, std::string_view time) const {
        const auto stamp = parse_iso_time(time);
        return stamp ? std::optional(runner_.clocks_.moment(file != nullptr ? file->source_id : -1, line, *stamp))
                     : std::nullopt;
    }

    Runner& runner_;
    const Rule& rule_;
    store::Statement row_;
    std::array<int, column_count> columns_{};
    std::vector<int> sum_columns_;
    int diagnosis_column_ = -1;
    CauseReader diagnosis_;
    mutable std::optional<store::Statement> place_;
};

Runner::Runner(store::Database& db, const catalog::Catalog& catalog, const store::Clocks& clocks, const Limits& limits,
               Parameters parameters)
    : db_(db), catalog_(catalog), clocks_(clocks), max_steps_(limits.sql_steps), parameters_(std::move(parameters)),
      has_kept_matches_(db.integer("SELECT 1 FROM kept_match").has_value()) {
    for (store::Statement row = db.query("SELECT file, id, is_log, is_binary, product, format, attrs ->> 'excerpt' "
                                         "FROM source WHERE status IN ('read', 'partial') ORDER BY file");
         row.step();) {
        files_[row.string(0)] = {row.integer(1), row.integer(2) != 0, row.integer(3) != 0, row.string(4)};
        products_.insert(row.string(4));
        (row.is_null(6) ? formats_ : excerpted_formats_).insert(row.string(5));
    }
}

store::Statement Runner::prepare(std::string_view sql) {
    store::Statement statement = db_.prepare_untrusted(sql, max_steps_);
    for (const auto& [name, value] : named_values(parameters_)) {
        statement.bind_named(name, store::or_null(value));
    }
    return statement;
}

bool Runner::holds(const Caveat& caveat, std::string& reason) {
    store::Statement row = prepare(caveat.when);
    if (!row.step()) {
        return false;
    }
    reason = fill_in(caveat.reason, cells_of(row));
    return true;
}

Check Runner::settle(const Rule& rule, const std::function<void(const Episode&)>& use) {
    Check check{.rule = rule.id,
                .title = rule.verdict.title,
                .label = rule.label,
                .outcome = Outcome::not_applicable,
                .records = rule.records,
                .list_order = rule.list_order};
    const auto holds_any = [](const std::set<std::string>& held, const std::vector<std::string>& names) {
        return names.empty() ||
               std::ranges::any_of(names, [&](const std::string& name) { return held.contains(name); });
    };
    if (!holds_any(products_, rule.products)) {
        check.reason = "The case has no file of this product.";
        return check;
    }
    if (std::ranges::any_of(rule.not_applicable, [&](const Caveat& caveat) { return holds(caveat, check.reason); })) {
        return check;
    }
    std::int64_t episodes = 0;
    for (Match match(*this, rule); match.next(); episodes += std::max<std::int64_t>(match.count, 1)) {
        use(match);
    }
    check.outcome = episodes > 0 ? Outcome::found : Outcome::cannot_tell;
    if (episodes > 0) {
        check.reason = "Found " + (episodes == 1 ? "once" : counted(episodes, "time")) + ".";
        return check;
    }
    if (!holds_any(formats_, rule.needs)) {
        check.reason = holds_any(excerpted_formats_, rule.needs)
                           ? "The case has only search results, which leave lines out."
                           : "The case has no " + describe_formats(rule.needs) + ".";
        check.requests = rule.requests;
        return check;
    }
    for (const Caveat& caveat : rule.cannot_tell) {
        if (holds(caveat, check.reason)) {
            check.requests = caveat.requests;
            return check;
        }
    }
    check.outcome = Outcome::ruled_out;
    check.reason = rule.ruled_out;
    if (!rule.kinds.empty() &&
        std::ranges::all_of(rule.kinds, [&](const std::string& kind) { return catalog_.only_recalled(kind); })) {
        check.reason +=
            " Its wording is not confirmed by real output, so read any unrecognised warnings near the time.";
    }
    return check;
}

Check Runner::run(const Rule& rule, const std::function<void(const Episode&)>& use) {
    try {
        return settle(rule, use);
    } catch (const store::TooManySteps& error) {
        throw store::TooManySteps(
            Problem{.message = "rule " + rule.id + ": " + error.problem().message,
                    .help = "the other rules were run; to run this one, raise --limit sql-steps=N",
                    .file = rule.from_user ? rule.file : ""});
    } catch (const Error& error) {
        Problem problem = error.problem();
        problem.message = "rule " + rule.id + ": " + problem.message;
        problem.file = problem.file.empty() ? rule.file : problem.file;
        throw Error(problem);
    }
}

} // namespace lostrow::rules
