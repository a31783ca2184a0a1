#include "analysis/sight/unread_lines.hpp"

#include "analysis/sight/telltales.hpp"
#include "catalog/errors.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "lostrow/store/records.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace lostrow::analysis::sight {
namespace {

/// For each of the three passes over stored text. It keeps a question quick on a log of any size.
constexpr std::int64_t records_to_a_pass = 20'000;

/// One log, with the tasks in question that it speaks for.
struct SharedLog {
    const LogFile* file = nullptr;
    std::string product;
    std::vector<std::string> tasks;
    std::optional<Stretch> in_question;
    std::optional<Micros> row_time;
    bool has_listed_all_in_question = false;

    bool speaks_of(std::string_view task) const { return task.empty() || std::ranges::count(tasks, task) > 0; }
    bool is_in_question(std::optional<Micros> time) const { return !time || !in_question || in_question->holds(*time); }
};

std::map<std::int64_t, SharedLog> by_source(const catalog::Catalog& catalog, const std::vector<TaskLogs>& tasks) {
    std::map<std::int64_t, SharedLog> logs;
    for (const TaskLogs& task : tasks) {
        for (const LogFile& file : task.files) {
            if (catalog.reads(file.format)) {
                SharedLog& log = logs.try_emplace(file.source_id,
                                                  SharedLog{&file, task.product, {}, task.in_question, task.row_time})
                                     .first->second;
                log.tasks.push_back(task.task);
                if (log.in_question && task.in_question) {
                    log.in_question->to = std::max(log.in_question->to, task.in_question->to);
                }
            }
        }
    }
    return logs;
}

class UnreadLineFinder {
public:
    explicit UnreadLineFinder(Investigation& investigation) : investigation_(investigation) {}

    /// Warnings and errors, each of which is an event.
    void add_events(const std::map<std::int64_t, SharedLog>& logs) {
        for (store::Statement row =
                 investigation_.db().query("SELECT source_id, line, task, local_us, kind, component, text FROM events "
                                           "WHERE kind IN ('unknown.error', 'unknown.warning') ORDER BY seq");
             row.step();) {
            const auto found = logs.find(row.integer("source_id"));
            if (found == logs.end()) {
                continue;
            }
            const SharedLog& log = found->second;
            const bool is_in_question = log.is_in_question(row.maybe_integer("local_us"));
            if (log.speaks_of(row.text("task")) && is_new(row.text("component"), row.text("text"), is_in_question)) {
                add(log, row.integer("line"), row.text("component"), row.text("text"), is_in_question)
                    .is_unexplained_error = row.text("kind") == "unknown.error" && !is_explained(row.text("text"));
            }
        }
    }

    /// False if the budget ran out first.
    bool add_records(const SharedLog& log, std::optional<Stretch> within, std::int64_t& budget) {
        if (budget <= 0) {
            return false;
        }
        store::RecordCursor cursor(investigation_.db(), {.source_id = log.file->source_id,
                                                         .from = within ? std::optional(within->from) : std::nullopt,
                                                         .to = within ? std::optional(within->to) : std::nullopt});
        for (const store::StoredRecord* stored = nullptr; budget > 0 && (stored = cursor.next()) != nullptr; --budget) {
            const Record& record = stored->record;
            const bool is_unparsed = record.kind == RecordKind::unparsed;
            // A message with no level is a file's own structure, such as a report's parameters or its statistics.
            if ((!is_unparsed && record.severity < Severity::info) || !log.speaks_of(record.task)) {
                continue;
            }
            const std::string_view text = is_unparsed ? record.raw : record.text;
            const bool is_in_question =
                log.is_in_question(record.time ? std::optional(record.time->local) : std::nullopt);
            if (is_new(record.component, text, is_in_question) &&
                (is_unparsed ||
                 investigation_.catalog().classify(log.file->format, record, catalog::Captures::always).message ==
                     nullptr)) {
                add(log, record.line, record.component, text, is_in_question);
            }
        }
        return budget > 0;
    }

    /// What ingest noted of the whole file. It keeps no times, so a repeated line may be from any.
    void add_templates(const SharedLog& log) {
        for (store::Statement row = investigation_.db().query(
                 "SELECT first_line, component, example FROM template WHERE source_id = ? AND severity = 'info'",
                 log.file->source_id);
             row.step();) {
            const bool is_in_question = !log.has_listed_all_in_question;
            if (is_new(row.text("component"), row.text("example"), is_in_question)) {
                add(log, row.integer("first_line"), row.text("component"), row.text("example"), is_in_question);
            }
        }
    }

    std::vector<UnreadLine> take() { return std::move(lines_); }

private:
    bool is_explained(std::string_view error) {
        if (!errors_) {
            errors_ = catalog::ErrorCatalog::with();
        }
        const catalog::Standing standing = errors_->read(error).standing;
        return standing != catalog::Standing::unknown && standing != catalog::Standing::unknown_code;
    }

    bool is_new(std::string_view component, std::string_view text, bool is_in_question) {
        return seen_.insert((is_in_question ? "+" : "-") + std::string(component) + catalog::message_shape(text))
            .second;
    }

    UnreadLine& add(const SharedLog& log, std::int64_t line, std::string_view component, std::string_view text,
                    bool is_in_question) {
        return lines_.emplace_back(
            UnreadLine{{log.file->name, line}, log.product, std::string(component), own_words(text), is_in_question});
    }

    Investigation& investigation_;
    std::shared_ptr<const catalog::ErrorCatalog> errors_;
    std::unordered_set<std::string> seen_;
    std::vector<UnreadLine> lines_;
};

} // namespace

std::vector<UnreadLine> unread_lines(Investigation& investigation, const std::vector<TaskLogs>& tasks) {
    std::map<std::int64_t, SharedLog> logs = by_source(investigation.catalog(), tasks);
    UnreadLineFinder finder(investigation);
    finder.add_events(logs);
    std::int64_t after = records_to_a_pass;
    std::int64_t before = records_to_a_pass;
    std::int64_t from_start = records_to_a_pass;
    for (auto& [id, log] : logs) {
        if (log.in_question) {
            const Micros middle = log.row_time.value_or(log.in_question->from);
            const bool has_rest = finder.add_records(log, Stretch{middle, log.in_question->to}, after);
            log.has_listed_all_in_question =
                finder.add_records(log, Stretch{log.in_question->from, middle}, before) && has_rest;
        }
        // Read whole, a log that several tasks share needs no templates, which do not say whose they are.
        if (!finder.add_records(log, std::nullopt, from_start)) {
            finder.add_templates(log);
        }
    }
    return finder.take();
}

} // namespace lostrow::analysis::sight
