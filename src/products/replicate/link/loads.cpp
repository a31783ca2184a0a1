#include "lostrow/model/names.hpp"
#include "lostrow/model/text.hpp"
#include "products/replicate/link/steps.hpp"
#include "store/batch_insert.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>

/// Pairs the lines of each table's full load into attempts and segments.
namespace lostrow::link::replicate {
namespace {

enum Count : std::uint8_t { sent, received, transferred };

enum class LoadEvent : std::uint8_t {
    started,
    initializing,
    segment_started,
    restarted,
    unloaded,
    all_received,
    finished,
    run_start,
    cut
};
constexpr std::array<std::string_view, 9> names_of(LoadEvent /*tag*/) {
    return {"load.started",   "load.initializing", "load.segment_started",
            "load.restarted", "load.unloaded",     "load.received",
            "load.finished",  "run.start",         "log.cut"};
}

struct LoadLine {
    std::int64_t seq = 0;
    std::int64_t segment = 0; ///< 0 for a table that is loaded whole.
    std::int64_t segments = 0;
    std::int64_t rows = 0;
    std::int64_t skipped = 0;
    std::optional<std::int64_t> subtask;
};

/// The attributes of these kinds are a flat object of integers. SQLite's parser would double the step's time.
LoadLine load_line(std::int64_t seq, std::string_view attrs) {
    const auto number = [&](std::string_view label) -> std::optional<std::int64_t> {
        const std::size_t at = attrs.find(label);
        if (at == std::string_view::npos) {
            return std::nullopt;
        }
        const std::string_view rest = attrs.substr(at + label.size());
        return parse_integer(rest.substr(0, std::min(rest.find(','), rest.find('}'))));
    };
    return {seq,
            number(R"("segment":)").value_or(0),
            number(R"("segments":)").value_or(0),
            number(R"("rows":)").value_or(0),
            number(R"("skipped":)").value_or(0),
            number(R"("subtask":)")};
}

/// One segment, or the whole of a table that has none.
struct Part {
    std::array<std::optional<std::int64_t>, 3> counts;
    std::array<std::optional<std::int64_t>, 3> seqs;
    std::int64_t skipped = 0;
    std::optional<std::int64_t> subtask;
    bool is_dead = false;

    bool is_complete() const { return counts[sent] && counts[received] && counts[transferred]; }

    /// Empty if the counts that are known agree.
    std::string_view mismatch() const {
        const auto& [out, in, kept] = counts;
        if (skipped > 0) {
            return "skipped";
        }
        if ((out && in && *in < *out) || (out && kept && *kept < *out) || (in && kept && *kept < *in)) {
            return out && kept == out ? "received_only" : "short";
        }
        return (out && in && *in > *out) || (in && kept && *kept > *in) ? "over" : "";
    }
};

struct Attempt {
    std::int64_t number = 0;
    std::int64_t seq = 0;
    std::int64_t last_seq = 0;
    bool started = false;
    bool is_segmented = false;
    bool abandoned = false;
    bool has_total = false;
    std::int64_t segments = 0;
    std::map<std::int64_t, Part> parts;

    bool all_parts(bool (*test)(const Part&)) const {
        return !parts.empty() && std::ssize(parts) >= segments &&
               std::ranges::all_of(parts, [&](const auto& part) { return test(part.second); });
    }
};

struct TableLoads {
    std::int64_t attempts = 0;
    std::vector<Attempt> open; ///< An abandoned attempt's segments can finish hours into the next one.
    std::array<std::optional<std::int64_t>, 3> last_counts;
    bool last_was_segmented = false;
};

class LoadFinder {
public:
    LoadFinder(store::BatchInsert& loads, std::int64_t lane) : loads_(loads), lane_(lane) {}

    void note_run_start(std::int64_t seq) { run_seq_ = seq; }
    void note_cut(std::int64_t seq) { cut_seq_ = seq; }

    void see(LoadEvent kind, const std::string& name, const LoadLine& line) {
        TableLoads& table = tables_[name];
        write_if(name, table, [&](const Attempt& attempt) { return attempt.seq < run_seq_; });
        if (kind == LoadEvent::started) {
            write_if(name, table, [](const Attempt&) { return true; });
            begin(table, line, false).parts[0].subtask = line.subtask;
        } else if (kind == LoadEvent::initializing) {
            write_if(name, table,
                     [&](const Attempt& attempt) { return !attempt.is_segmented || &attempt != &table.open.back(); });
            begin(table, line, true);
        } else if (kind == LoadEvent::segment_started) {
            start_segment(name, table, line);
        } else if (kind == LoadEvent::restarted) {
            abandon(table, line);
        } else {
            count(name, table,
                  kind == LoadEvent::unloaded ? sent : (kind == LoadEvent::all_received ? received : transferred),
                  line);
        }
    }

    void finish() {
        for (auto& [name, table] : tables_) {
            write_if(name, table, [](const Attempt&) { return true; });
        }
    }

private:
    static Attempt& begin(TableLoads& table, const LoadLine& line, bool is_segmented) {
        return table.open.emplace_back(Attempt{++table.attempts, line.seq, line.seq, true, is_segmented});
    }

    void start_segment(const std::string& name, TableLoads& table, const LoadLine& line) {
        const auto goes_on = [&](const Attempt& attempt) {
            const auto part = attempt.parts.find(line.segment);
            return attempt.is_segmented && !attempt.abandoned &&
                   (part == attempt.parts.end() || !part->second.counts[transferred]);
        };
        if (table.open.empty() || !goes_on(table.open.back())) {
            write_if(name, table,
                     [&](const Attempt& attempt) { return !attempt.abandoned || &attempt != &table.open.back(); });
            begin(table, line, true);
        }
        Attempt& attempt = table.open.back();
        attempt.segments = line.segments;
        attempt.last_seq = line.seq;
        if (Part& part = attempt.parts[line.segment]; part.subtask != line.subtask) { // The same one: pasted twice.
            part = {.subtask = line.subtask};
        }
    }

    static void abandon(TableLoads& table, const LoadLine& line) {
        if (!table.open.empty()) {
            Attempt& attempt = table.open.back();
            attempt.abandoned = true;
            attempt.last_seq = line.seq;
            for (auto& [segment, part] : attempt.parts) {
                part.is_dead = part.is_dead || segment == line.segment;
            }
        }
    }

    /// The oldest attempt that awaits this count. Only the last of a part's three lines names its subtask, so that one
    /// can show that the two before it were a later attempt's.
    static Attempt* awaiting(TableLoads& table, Count which, const LoadLine& line) {
        Attempt* oldest = nullptr;
        for (Attempt& attempt : table.open) {
            const auto part = attempt.parts.find(line.segment);
            if (part == attempt.parts.end() || part->second.is_dead || part->second.counts[which]) {
                continue;
            }
            if (oldest == nullptr) {
                oldest = &attempt;
            } else if (Part& taken = oldest->parts[line.segment];
                       line.subtask && part->second.subtask == line.subtask && taken.subtask != line.subtask) {
                std::swap(taken, part->second);
                std::swap(taken.subtask, part->second.subtask);
                return &attempt;
            }
        }
        return oldest;
    }

    void count(const std::string& name, TableLoads& table, Count which, const LoadLine& line) {
        const bool is_segmented = table.open.empty() ? table.last_was_segmented : table.open.back().is_segmented;
        if (is_segmented && line.segment == 0) { // The table's total, which adds nothing to its segments.
            if (!table.open.empty() && which == transferred) {
                table.open.back().has_total = true;
                table.open.back().last_seq = line.seq;
            }
            return;
        }
        Attempt* attempt = awaiting(table, which, line);
        if (attempt == nullptr) {
            attempt = table.open.empty() ? nullptr : &table.open.back();
            const bool has_part = attempt != nullptr && attempt->parts.contains(line.segment);
            if (attempt == nullptr ? table.last_counts[which] == line.rows
                                   : has_part && attempt->parts[line.segment].counts[which] == line.rows) {
                return; // The line was pasted twice.
            }
            if (attempt == nullptr || has_part || line.segment == 0) { // Its start is not in the logs.
                write_if(name, table, [](const Attempt&) { return true; });
                attempt = &begin(table, line, line.segment != 0);
                attempt->started = false;
            }
        }
        Part& part = attempt->parts[line.segment];
        part.counts[which] = line.rows;
        part.seqs[which] = attempt->last_seq = line.seq;
        part.skipped += line.skipped;
        write_if(name, table, [](const Attempt& one) {
            return (!one.is_segmented || one.segments > 0) &&
                   one.all_parts([](const Part& each) { return each.is_complete(); });
        });
    }

    template <class Test>
    void write_if(const std::string& name, TableLoads& table, const Test& test) {
        std::erase_if(table.open, [&](const Attempt& attempt) {
            const bool is_over = test(attempt);
            if (is_over) {
                write(name, table, attempt);
            }
            return is_over;
        });
    }

    void write(const std::string& name, TableLoads& table, const Attempt& attempt) {
        std::array<std::optional<std::int64_t>, 3> sums;
        std::uint64_t skipped = 0;
        const Part* witness = nullptr; // The first part whose counts disagree.
        for (const auto& [segment, part] : attempt.parts) {
            for (const Count which : {sent, received, transferred}) {
                if (part.counts[which]) { // Unsigned, so that absurd counts wrap and do not overflow.
                    sums[which] = static_cast<std::uint64_t>(sums[which].value_or(0)) +
                                  static_cast<std::uint64_t>(*part.counts[which]);
                }
            }
            skipped += static_cast<std::uint64_t>(part.skipped);
            const bool is_weightier = witness == nullptr || witness->mismatch() == "received_only";
            witness = is_weightier && !part.mismatch().empty() ? &part : witness;
        }
        const Part none;
        const Part& shown =
            witness != nullptr ? *witness : (attempt.parts.empty() ? none : attempt.parts.begin()->second);
        const bool finished = attempt.has_total ||
                              attempt.all_parts([](const Part& part) { return part.counts[transferred].has_value(); });
        loads_.add(lane_, name, attempt.number, attempt.seq, attempt.last_seq, sums[sent], sums[received],
                   sums[received] ? std::optional(static_cast<std::int64_t>(skipped)) : std::nullopt, sums[transferred],
                   attempt.is_segmented ? std::optional(attempt.segments) : std::nullopt, attempt.started, finished,
                   cut_seq_ > attempt.seq, store::or_null(shown.mismatch()), shown.seqs[sent], shown.seqs[received],
                   shown.seqs[transferred]);
        table.last_counts = shown.counts;
        table.last_was_segmented = attempt.is_segmented;
    }

    store::BatchInsert& loads_;
    std::int64_t lane_;
    std::int64_t run_seq_ = 0;
    std::int64_t cut_seq_ = 0;
    std::unordered_map<std::string, TableLoads> tables_;
};

/// A lane's events of one kind.
struct WatchedGroup {
    LoadEvent kind;
    std::int64_t lane;
};

} // namespace

void find_loads(const StepInput& input) {
    store::Database& db = input.db;
    store::BatchInsert loads(db, "table_load", 17);
    std::map<std::int64_t, LoadFinder> finders;
    std::unordered_map<std::int64_t, WatchedGroup> groups;
    std::vector<std::string> group_ids;
    for (store::Statement group = db.query(
             "SELECT g.* FROM event_group g JOIN lane l ON l.id = g.lane WHERE l.product = 'replicate' AND g.lane IN "
             "(SELECT lane FROM event_group WHERE kind GLOB 'load.*')");
         group.step();) {
        if (const auto kind = from_name<LoadEvent>(group.text("kind"))) {
            const std::int64_t lane = group.integer("lane");
            groups[group.integer("id")] = {*kind, lane};
            finders.try_emplace(lane, loads, lane);
            group_ids.push_back(group.string("id"));
        }
    }
    std::set<std::pair<std::int64_t, std::int64_t>> unseen_after_holes; // Lanes and their files.
    for (store::Statement file = db.query(
             "SELECT h.lane, s.id FROM hole h JOIN source s ON s.file = h.end_file WHERE h.file != h.end_file");
         file.step();) {
        unseen_after_holes.emplace(file.integer(0), file.integer(1));
    }
    // Passing over other events costs far less than seeking these by the index and sorting them.
    for (store::Statement row = db.query(R"(
             WITH watched AS (SELECT value FROM json_each(?))
             SELECT e.seq, e.group_id, e.table_name, e.source_id, w.attrs
             FROM event_row e CROSS JOIN raw_wording w ON w.id = e.wording
             WHERE +e.group_id IN watched
               AND e.seq BETWEEN (SELECT min((SELECT min(seq) FROM event_row WHERE group_id = value)) FROM watched)
                             AND (SELECT max((SELECT max(seq) FROM event_row WHERE group_id = value)) FROM watched)
             ORDER BY e.seq)",
                                         "[" + join(group_ids, ",") + "]");
         row.step();) {
        const auto [kind, lane] = groups.at(row.integer(1));
        LoadFinder& finder = finders.at(lane);
        const std::int64_t seq = row.integer(0);
        if (kind == LoadEvent::cut ||
            (!unseen_after_holes.empty() && unseen_after_holes.erase({lane, row.integer(3)}) > 0)) {
            finder.note_cut(seq);
        }
        if (kind == LoadEvent::run_start) {
            finder.note_run_start(seq);
        } else if (kind != LoadEvent::cut && !row.is_null(2)) {
            finder.see(kind, row.string(2), load_line(seq, row.text(4)));
        }
    }
    for (auto& [lane, finder] : finders) {
        finder.finish();
    }
    loads.flush();
}

} // namespace lostrow::link::replicate
