#include "link/core_steps.hpp"
#include "link/record_hash.hpp"
#include "lostrow/store/records.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

/// Finds logs that are copies of one another in part, and marks the later one's repeated lines. Only the first records
/// of the later one are sought in the other, and only if one is there are the two compared.
namespace lostrow::link {
namespace {

/// Two exports may each have been filtered, and a paste may start with a banner, so the very first record is too few.
constexpr std::size_t most_probes = 32;
/// Many tasks that name no task can share a line. Each is compared with only so many, or the work would be quadratic.
constexpr int most_comparisons = 8;
/// Rotated files meet within a second or so, and a message that repeats is then in both by right.
constexpr Micros longest_meeting = 2 * one_second;

struct Probe {
    Micros time;
    std::uint64_t hash;
};

/// A file, or a stretch of one between two steps back of its clock, as where exports were joined.
struct LogFile {
    std::int64_t id = 0;
    std::string format;
    std::string task;
    Micros first = 0;
    Micros last = 0;
    std::int64_t first_line = 0;
    std::int64_t last_line = std::numeric_limits<std::int64_t>::max();
    std::vector<Probe> probes;
    int comparisons = 0;
};

struct Overlap {
    const LogFile* copy;
    const LogFile* original;
    std::vector<std::pair<std::int64_t, std::int64_t>> repeated; ///< Line ranges of the copy.
    std::optional<std::int64_t> cut_last_line;                   ///< Of the original, where the copy has it whole.
};

store::RecordQuery messages_in(const LogFile& log, std::int64_t first_line = 0) {
    return {.source_id = log.id,
            .first_line = std::max(first_line, log.first_line),
            .last_line = log.last_line,
            .messages_only = true,
            .with_repeats = true};
}

/// The original's records around the time that the copy has reached. As a multiset, so true repeats survive.
class RecentRecords {
public:
    RecentRecords(store::Database& db, const LogFile& original, Micros from)
        : cursor_(db, messages_in(original,
                                  db.integer("SELECT min(first_line) FROM block WHERE source_id = ? AND max_us >= ?",
                                             original.id, from - slack)
                                      .value_or(0))),
          next_(cursor_.next()) {}

    /// Whether the original has this record, and has not yet given it to another.
    bool take(std::uint64_t hash, Micros now) {
        for (; next_ != nullptr && window_.size() < max_records; next_ = cursor_.next()) {
            clock_ = std::max(clock_, next_->record.time ? next_->record.time->local : clock_);
            if (clock_ > now + slack) {
                break;
            }
            if (clock_ >= now - slack) {
                last_line_ = next_->record.line;
                last_hash_ = record_hash(next_->record);
                ++counts_[last_hash_].first;
                threads_.emplace(next_->record.thread);
                window_.emplace_back(clock_, last_hash_);
            }
        }
        const auto found = counts_.find(hash);
        const bool is_there = found != counts_.end() && found->second.second < found->second.first;
        if (is_there) {
            ++found->second.second;
            last_taken_ = last_taken_ || (next_ == nullptr && hash == last_hash_);
        }
        while (!window_.empty() && (window_.front().first < now - slack || window_.size() >= max_records)) {
            auto& [held, taken] = counts_[window_.front().second];
            taken = std::max(0, taken - 1);
            if (--held == 0) {
                counts_.erase(window_.front().second);
            }
            window_.pop_front();
        }
        return is_there;
    }

    bool has_thread(std::string_view thread) const { return !thread.empty() && threads_.contains(thread); }

    /// The original's last line, if it was read and nothing matched it.
    std::optional<std::int64_t> unmatched_end() const {
        return next_ == nullptr && !last_taken_ && last_line_ > 0 ? std::optional(last_line_) : std::nullopt;
    }

private:
    static constexpr Micros slack = 2 * one_second;
    static constexpr std::size_t max_records = 400'000;

    store::RecordCursor cursor_;
    const store::StoredRecord* next_;
    Micros clock_ = std::numeric_limits<Micros>::min();
    std::deque<std::pair<Micros, std::uint64_t>> window_;
    std::unordered_map<std::uint64_t, std::pair<int, int>> counts_; ///< Held, and taken.
    std::set<std::string, std::less<>> threads_;
    std::int64_t last_line_ = 0;
    std::uint64_t last_hash_ = 0;
    bool last_taken_ = false;
};

std::optional<Overlap> compare_logs(store::Database& db, const LogFile& copy, const LogFile& original) {
    Overlap overlap{&copy, &original};
    RecentRecords recent(db, original, copy.probes.front().time);
    store::RecordCursor records(db, messages_in(copy));
    std::int64_t matched = 0;
    std::int64_t matched_with_thread = 0;
    std::int64_t unmatched = 0; // Before the original's last second, in which it may simply have ended.
    std::int64_t unmatched_in_a_row = 0;
    Micros now = copy.probes.front().time;
    const store::StoredRecord* stored = records.next();
    for (; stored != nullptr; stored = records.next()) {
        const Record& record = stored->record;
        if (!record.time && matched == 0) {
            continue; // What trimming left of a record. It goes with the first whole one.
        }
        now = std::max(now, record.time ? record.time->local : now);
        if (!recent.take(record_hash(record), now)) {
            ++unmatched_in_a_row;
            unmatched += now < original.last - one_second ? 1 : 0;
            if (now > original.last) {
                break;
            }
            continue;
        }
        matched_with_thread += recent.has_thread(record.thread) ? 1 : 0;
        if (matched++ == 0 || unmatched_in_a_row > 0) {
            overlap.repeated.emplace_back(unmatched_in_a_row == 0 ? copy.first_line : record.line, 0);
        }
        overlap.repeated.back().second = record.line + std::ranges::count(record.raw, '\n');
        unmatched_in_a_row = 0;
    }
    // Either file may end in the middle of a record that the other has whole.
    if (matched > 0 && stored == nullptr && unmatched_in_a_row == 1 && unmatched <= 1 + (matched / 9) &&
        (now < original.last || recent.unmatched_end())) {
        overlap.repeated.back().second = copy.last_line;
        unmatched = std::max<std::int64_t>(0, unmatched - 1);
    } else if (unmatched_in_a_row > 0) {
        overlap.cut_last_line = recent.unmatched_end();
    }
    const bool has_cuts = db.integer("SELECT 1 FROM raw_event WHERE source_id = ?1 AND kind = 'log.cut' UNION ALL "
                                     "SELECT 1 FROM source WHERE id = ?1 AND attrs ->> 'excerpt' IS NOT NULL",
                                     original.id)
                              .has_value();
    if (matched > 0 && (unmatched * 9 <= matched || has_cuts)) {
        return overlap;
    }
    // Each has lines that the other lacks. Two tasks can print one line in one second, but not from one thread.
    const bool is_one_task = (!copy.task.empty() && copy.task == original.task) || matched_with_thread == matched;
    overlap.cut_last_line.reset();
    return matched > 0 && is_one_task && copy.id != original.id && original.last - copy.first > longest_meeting
               ? std::optional(std::move(overlap))
               : std::nullopt;
}

bool may_be_one_log(const LogFile& a, const LogFile& b) {
    return a.format == b.format && (a.task == b.task || a.task.empty() || b.task.empty());
}

/// An export that is in no order steps back on most lines, and is left whole.
void add_stretches(store::Database& db, LogFile log, std::vector<LogFile>& logs) {
    constexpr std::int64_t most_steps_back = 20;
    const Micros last = log.last;
    for (store::Statement step =
             db.query("WITH back AS (SELECT * FROM clock_mark WHERE source_id = ? AND kind = 'back') "
                      "SELECT * FROM back WHERE (SELECT count(*) FROM back) <= ? ORDER BY line",
                      log.id, most_steps_back);
         step.step();) {
        logs.push_back(log);
        logs.back().last = step.integer("local_us") + step.integer("value");
        logs.back().last_line = step.integer("line") - 1;
        log.first = step.integer("local_us");
        log.first_line = step.integer("line");
    }
    log.last = last;
    logs.push_back(std::move(log));
}

/// Earliest first, and of those that start together the fullest.
std::vector<LogFile> timed_logs(store::Database& db) {
    std::vector<LogFile> logs;
    // A file that holds several tasks is matched by its lines alone.
    for (store::Statement row =
             db.query("SELECT id, format, min(t.task) AS task, count(DISTINCT t.task) AS tasks, first_us, last_us, "
                      "       id IN (SELECT source_id FROM clock_mark WHERE kind = 'back') AS steps_back "
                      "FROM source LEFT JOIN source_task t ON t.source_id = id "
                      "WHERE is_log AND NOT is_binary AND first_us IS NOT NULL AND status IN ('read', 'partial') "
                      "GROUP BY id ORDER BY first_us, records DESC, file");
         row.step();) {
        const bool is_shared = row.integer("tasks") > 1;
        LogFile log{row.integer("id"), row.string("format"), is_shared ? "" : row.string("task"),
                    row.integer("first_us"), row.integer("last_us")};
        if (row.is_true("steps_back") && !is_shared) {
            add_stretches(db, std::move(log), logs);
        } else {
            logs.push_back(std::move(log));
        }
    }
    std::ranges::stable_sort(logs, {}, &LogFile::first);
    return logs;
}

void take_probes(store::Database& db, LogFile& log) {
    store::RecordCursor records(db, messages_in(log));
    while (const store::StoredRecord* stored = log.probes.size() < most_probes ? records.next() : nullptr) {
        if (stored->record.time) {
            log.probes.push_back({stored->record.time->local, record_hash(stored->record)});
        }
    }
}

/// The later logs of whose first records this one holds any.
std::set<LogFile*> logs_starting_inside(store::Database& db, std::vector<LogFile>& logs, std::size_t index) {
    const LogFile& original = logs[index];
    std::unordered_multimap<std::uint64_t, LogFile*> probes;
    store::RecordQuery query = messages_in(original);
    for (std::size_t i = index + 1; i < logs.size() && logs[i].first <= original.last; ++i) {
        LogFile& later = logs[i];
        if (!may_be_one_log(original, later) || later.comparisons == most_comparisons) {
            continue;
        }
        if (later.probes.empty()) {
            take_probes(db, later);
        }
        for (const Probe& probe : later.probes) {
            if (&probe == later.probes.data() || probe.time < original.last - longest_meeting) {
                probes.emplace(probe.hash, &later);
                query.from = std::min(query.from.value_or(probe.time), probe.time - one_second);
                query.to = std::max(query.to.value_or(probe.time), probe.time + one_second);
            }
        }
    }
    std::set<LogFile*> found;
    if (probes.empty()) {
        return found;
    }
    store::RecordCursor records(db, query);
    while (const store::StoredRecord* stored = probes.empty() ? nullptr : records.next()) {
        const auto [begin, end] = probes.equal_range(record_hash(stored->record));
        std::for_each(begin, end, [&](const auto& probe) { found.insert(probe.second); });
        probes.erase(begin, end);
    }
    return found;
}

void store_shadows(store::Database& db, const std::vector<Overlap>& overlaps) {
    std::map<std::int64_t, std::map<std::int64_t, std::pair<std::int64_t, std::int64_t>>>
        ranges; // By file and first line.
    const auto add = [&](std::int64_t source, std::int64_t first, std::int64_t last, std::int64_t of) {
        auto& range = ranges[source].try_emplace(first, last, of).first->second;
        range.first = std::max(range.first, last);
    };
    for (const Overlap& overlap : overlaps) {
        for (const auto& [first, last] : overlap.repeated) {
            add(overlap.copy->id, first, last, overlap.original->id);
        }
        if (overlap.cut_last_line) {
            add(overlap.original->id, *overlap.cut_last_line, overlap.original->last_line, overlap.copy->id);
        }
    }
    store::Statement insert = db.prepare("INSERT INTO shadow VALUES (?, ?, ?, ?)");
    for (const auto& [source, by_line] : ranges) {
        std::int64_t reached = -1;
        for (const auto& [first, range] : by_line) {
            if (range.first > reached) {
                insert.run(source, std::max(first, reached + 1), range.first, range.second);
                reached = range.first;
            }
        }
    }
}

} // namespace

void link_overlaps(const StepInput& input) {
    store::Database& db = input.db;
    std::vector<LogFile> logs = timed_logs(db);
    std::vector<Overlap> overlaps;
    std::map<const LogFile*, std::set<std::string>> tasks_matched;
    std::set<const LogFile*> wholly_repeated; // Many copies of one log are each compared with the first alone.
    for (std::size_t i = 0; i < logs.size(); ++i) {
        for (LogFile* copy :
             wholly_repeated.contains(&logs[i]) ? std::set<LogFile*>{} : logs_starting_inside(db, logs, i)) {
            ++copy->comparisons;
            if (auto overlap = compare_logs(db, *copy, logs[i])) {
                tasks_matched[copy].insert(logs[i].task);
                tasks_matched[&logs[i]].insert(copy->task);
                if (copy->last <= logs[i].last && copy->task == logs[i].task && overlap->repeated.size() == 1) {
                    wholly_repeated.insert(copy);
                }
                overlaps.push_back(std::move(*overlap));
            }
        }
    }
    // A copy with no banner joins a task only when exactly one matches.
    for (auto& [log, tasks] : tasks_matched) {
        tasks.erase("");
        if (log->task.empty() && tasks.size() == 1) {
            db.run("INSERT INTO source_task SELECT ?1, 0, ?2 WHERE NOT EXISTS (SELECT 1 FROM source_task WHERE "
                   "source_id = ?1)",
                   log->id, *tasks.begin());
        }
    }
    std::erase_if(overlaps, [&](const Overlap& overlap) {
        return tasks_matched[overlap.copy].size() > 1 || tasks_matched[overlap.original].size() > 1;
    });
    store_shadows(db, overlaps);
}

} // namespace lostrow::link
