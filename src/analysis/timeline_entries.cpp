#include "analysis/timeline_entries.hpp"

#include "link/reading/record_tasks.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/store/records.hpp"

#include <algorithm>
#include <map>

namespace lostrow::analysis {
namespace {

constexpr std::string_view timeline_events_sql = R"(
    SELECT e.local_us, f.digits, e.utc_us, s.product, l.task, e.kind, f.severity, e.table_name, w.text,
           s.file, e.line, s.is_binary, f.component
    FROM event e CROSS JOIN raw_form f ON f.id = e.form CROSS JOIN source s ON s.id = e.source_id
    CROSS JOIN lane l ON l.id = e.lane CROSS JOIN raw_wording w ON w.id = e.wording)";

TimelineEntry entry_of_event(const store::Statement& row) {
    TimelineEntry entry{.product = row.string("product"),
                        .task = row.string("task"),
                        .kind = row.string("kind"),
                        .severity = from_name<Severity>(row.text("severity")).value_or(Severity::none),
                        .table = row.string("table_name"),
                        .text = row.string("text"),
                        .evidence = {row.string("file"), row.integer("line"), row.is_true("is_binary")},
                        .component = row.string("component")};
    if (!row.is_null("local_us")) {
        entry.time =
            Moment{row.integer("local_us"), static_cast<int>(row.integer("digits")), row.maybe_integer("utc_us")};
    }
    return entry;
}

Micros place_in_time(const Moment& time, bool by_instant) {
    return by_instant ? time.utc.value_or(time.local) : time.local;
}

struct TimelineFile {
    std::int64_t id = 0;
    std::string product;
    bool is_binary = false;
    std::optional<Moment> start;
    std::int64_t first_seq = 0; ///< Its events lie among these of the case.
    std::int64_t last_seq = -1;
};

std::vector<TimelineFile> timeline_files(Investigation& investigation) {
    std::vector<TimelineFile> files;
    for (store::Statement row = investigation.db().prepare(R"(
             SELECT s.id, s.product, s.is_binary, s.first_us, s.first_line, coalesce(e.low, 0), coalesce(e.high, -1)
             FROM source_order o JOIN source s ON s.id = o.source_id
             LEFT JOIN (SELECT source_id, min(seq) AS low, max(seq) AS high FROM events GROUP BY source_id) e
                    ON e.source_id = s.id
             ORDER BY o.rank)");
         row.step();) {
        files.push_back({row.integer(0), row.string(1), row.integer(2) != 0, {}, row.integer(5), row.integer(6)});
        if (!row.is_null(3)) {
            files.back().start = investigation.clocks().moment(row.integer(0), row.integer(4), {row.integer(3)});
        }
    }
    return files;
}

/// Generous, so that it only spares blocks. Each entry is tested exactly afterwards.
store::RecordQuery records_wanted(const TimelineQuery& query, const store::Clocks& clocks, std::int64_t source_id) {
    const auto on_file_clock = [&](const Moment& bound, int direction) {
        if (!bound.utc) {
            return bound.local;
        }
        const std::optional<Micros> local = clocks.to_local(source_id, *bound.utc);
        return local ? *local + direction * one_hour : *bound.utc + direction * one_day;
    };
    store::RecordQuery records{.source_id = source_id};
    if (query.from) {
        records.from = on_file_clock(*query.from, -1);
    }
    if (query.to) {
        records.to = on_file_clock(*query.to, 1);
    }
    if (!query.table.empty()) {
        records.any_of = {std::string(split(query.table, '.').back())};
    } else if (!query.grep.empty() && !query.grep_is_regex) {
        records.any_of = {query.grep};
    }
    records.ignore_case = true;
    return records;
}

/// One file's events and records, in line order. An event stands in for the record that it was read from.
class FileEntries {
public:
    FileEntries(Investigation& investigation, const TimelineQuery& query, const TimelineFile& file,
                const store::RecordTasks& tasks)
        : clocks_(investigation.clocks()), file_(file), tasks_(tasks),
          events_(investigation.db().query(std::string(timeline_events_sql) +
                                               " WHERE e.seq BETWEEN ? AND ? AND e.source_id = ? ORDER BY e.seq",
                                           file.first_seq, file.last_seq, file.id)),
          records_(investigation.db(), records_wanted(query, clocks_, file.id)) {
        next_event();
        next_record();
    }

    std::optional<TimelineEntry> take() {
        if (event_ && (!record_ || event_->evidence.line <= record_->record.line)) {
            if (record_ && record_->record.line == event_->evidence.line) {
                next_record();
            }
            TimelineEntry entry = std::move(*event_);
            next_event();
            return entry;
        }
        if (!record_) {
            return std::nullopt;
        }
        TimelineEntry entry = entry_of_record();
        next_record();
        return entry;
    }

private:
    void next_event() { event_ = events_.step() ? std::optional(entry_of_event(events_)) : std::nullopt; }

    void next_record() {
        do {
            record_ = records_.next();
        } while (record_ && record_->record.kind == RecordKind::filler);
    }

    TimelineEntry entry_of_record() const {
        const Record& record = record_->record;
        TimelineEntry entry{.product = file_.product,
                            .task = std::string(tasks_.of(*record_)),
                            .severity = record.severity,
                            .text = std::string(record.text.empty() ? record.raw : record.text),
                            .evidence = {std::string(record_->file), record.line, file_.is_binary},
                            .component = std::string(record.component)};
        if (record.time) {
            entry.time = clocks_.moment(file_.id, record.line, *record.time);
        }
        return entry;
    }

    const store::Clocks& clocks_;
    const TimelineFile& file_;
    const store::RecordTasks& tasks_;
    store::Statement events_;
    store::RecordCursor records_;
    std::optional<TimelineEntry> event_;
    const store::StoredRecord* record_ = nullptr;
};

} // namespace

void read_timeline_events(Investigation& investigation, const EntryHandler& handle) {
    for (auto row = investigation.db().prepare(std::string(timeline_events_sql) + " ORDER BY e.seq"); row.step();) {
        handle(entry_of_event(row));
    }
}

void read_timeline_records(Investigation& investigation, const TimelineQuery& query, const EntryHandler& handle) {
    const std::vector<TimelineFile> files = timeline_files(investigation);
    const store::RecordTasks tasks(investigation.db());
    const bool by_instant =
        std::ranges::all_of(files, [](const TimelineFile& file) { return !file.start || file.start->utc; });

    // A file is opened when the merge reaches its first time, so only files that overlap are in memory together.
    struct Waiting {
        std::unique_ptr<FileEntries> entries;
        std::optional<TimelineEntry> head;
    };
    std::map<std::pair<Micros, std::size_t>, Waiting> queue;
    for (std::size_t rank = 0; rank < files.size(); ++rank) {
        const std::optional<Moment>& start = files[rank].start;
        queue.try_emplace({start ? place_in_time(*start, by_instant) : std::numeric_limits<Micros>::max(), rank});
    }
    while (!queue.empty()) {
        auto node = queue.extract(queue.begin());
        Waiting& waiting = node.mapped();
        if (waiting.entries) {
            handle(std::move(*waiting.head));
        } else {
            waiting.entries = std::make_unique<FileEntries>(investigation, query, files[node.key().second], tasks);
        }
        waiting.head = waiting.entries->take();
        if (waiting.head) {
            node.key().first = waiting.head->time ? place_in_time(*waiting.head->time, by_instant) : node.key().first;
            queue.insert(std::move(node));
        }
    }
}

std::vector<TimelineEntry> read_stated_entries(store::Database& db) {
    std::vector<TimelineEntry> entries;
    for (store::Statement row =
             db.prepare("SELECT local_us, utc_us, micros(end_time), task, table_name, text, stated_by "
                        "FROM stated_events WHERE local_us IS NOT NULL ORDER BY local_us, fact_id");
         row.step();) {
        const Moment start{row.integer(0), 0, row.maybe_integer(1)};
        const std::string label = row.text(6).empty() ? "Stated: " : "Stated by " + row.string(6) + ": ";
        entries.push_back({.time = start,
                           .last_time = row.is_null(2) ? std::nullopt : std::optional(Moment{row.integer(2)}),
                           .task = row.string(3),
                           .kind = "stated",
                           .table = row.string(4),
                           .text = label + row.string(5),
                           .is_stated = true});
    }
    return entries;
}

} // namespace lostrow::analysis
