#include "link/core_steps.hpp"
#include "link/zone_history.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>
#include <limits>
#include <map>

/// Each file's zone: the one that its own stamps state, or else the one that the user stated, or else the one that its
/// host's logs give away. With none of these it stays unknown.
namespace lostrow::link {
namespace {

constexpr Micros long_ago = -400'000'000 * one_hour;
constexpr Micros far_ahead = 400'000'000 * one_hour;
constexpr std::int64_t any_line = std::numeric_limits<std::int64_t>::max();

struct TimedSource {
    std::int64_t id = 0;
    std::string file;
    std::string clock; ///< Files with the same one share their hints.
    Micros first = 0;
    Micros last = 0;
    std::int64_t first_line = 0;
    std::vector<BackStep> steps;
};

struct SharedClock {
    std::vector<ZoneHint> hints;
    std::vector<BackStep> steps;
    std::string basis;
    std::optional<ZoneHistory> history;
};

/// A line that gives its own moment in UTC, a few seconds early, gives the offset.
void add_anchor_hints(const StepInput& input) {
    std::vector<std::string> kinds;
    for (const catalog::Message& message : input.catalog.messages()) {
        if (contains(message.pattern, "<utc_us>") || contains(message.pattern, "<utc_hex>")) {
            kinds.push_back(message.kind);
        }
    }
    store::Statement insert = input.db.prepare("INSERT INTO zone_hint VALUES (?, ?, ?, ?)");
    for (store::Statement row =
             input.db.query("WITH dated AS (SELECT * FROM raw_form WHERE kind IN (SELECT value FROM json_each(?))) "
                            "SELECT source_id, local_us, attrs ->> 'utc_us', attrs ->> 'utc_hex' FROM raw_event "
                            "WHERE source_id IN (SELECT source_id FROM dated) AND +form IN (SELECT id FROM dated) "
                            "AND local_us IS NOT NULL AND instr(attrs, '\"utc_')",
                            json_array(kinds));
         row.step();) {
        const bool is_hex = row.is_null(2);
        const auto utc = parse_integer(row.text(is_hex ? 3 : 2), is_hex ? 16 : 10);
        if (!utc || *utc <= 0 || *utc > far_ahead) {
            continue;
        }
        constexpr Micros quarter = 15 * one_minute;
        const Micros difference = row.integer(1) - *utc;
        const Micros rounded = (difference + (difference < 0 ? -quarter : quarter) / 2) / quarter * quarter;
        if (std::abs(difference - rounded) <= 5 * one_minute) {
            insert.run(row.integer(0), row.integer(1), std::clamp<Micros>(rounded / one_minute, -100'000, 100'000),
                       is_hex ? "from the load timestamps" : "from the saved state's time");
        }
    }
}

std::map<std::int64_t, TimedSource> timed_sources(store::Database& db) {
    std::map<std::int64_t, TimedSource> sources;
    for (store::Statement row = db.query(
             "WITH file AS (SELECT *, product || ' ' || (SELECT min(task) FROM source_task WHERE source_id = id) AS "
             "owner "
             "              FROM source WHERE status IN ('read', 'partial')) "
             "SELECT * FROM (SELECT id, file, coalesce('host ' || lower(host), "
             "    iif(owner IS NOT NULL AND min(lower(host)) OVER task = max(lower(host)) OVER task, 'host ' || "
             "min(lower(host)) OVER task, NULL), "
             "    'task ' || owner, 'file ' || id), first_us, last_us, first_line "
             "  FROM (SELECT id, file, owner, first_us, last_us, first_line, "
             "               coalesce(host, (SELECT host FROM source_host WHERE source_id = id)) AS host FROM file) "
             "  WINDOW task AS (PARTITION BY owner)) WHERE first_us IS NOT NULL");
         row.step();) {
        sources[row.integer(0)] = {row.integer(0), row.string(1),  row.string(2),
                                   row.integer(3), row.integer(4), row.integer(5)};
    }
    for (store::Statement row = db.query("SELECT source_id, line, local_us + value, local_us FROM clock_mark "
                                         "JOIN source ON id = source_id WHERE kind = 'back' AND is_log ORDER BY 1, 2");
         row.step();) {
        sources[row.integer(0)].steps.push_back({row.integer(1), row.integer(2), row.integer(3)});
    }
    return sources;
}

std::map<std::string, SharedClock> shared_clocks(store::Database& db,
                                                 const std::map<std::int64_t, TimedSource>& sources) {
    std::map<std::string, SharedClock> clocks;
    for (store::Statement row = db.query("SELECT source_id, local_us, offset_minutes, basis FROM zone_hint");
         row.step();) {
        if (const auto source = sources.find(row.integer(0)); source != sources.end()) {
            SharedClock& clock = clocks[source->second.clock];
            clock.hints.push_back({row.integer(1), static_cast<int>(row.integer(2))});
            if (clock.basis.empty() || row.text(3) < clock.basis) {
                clock.basis = row.text(3);
            }
        }
    }
    for (const auto& [id, source] : sources) {
        std::ranges::copy(source.steps, std::back_inserter(clocks[source.clock].steps));
    }
    for (auto& [name, clock] : clocks) {
        std::ranges::sort(clock.steps, {}, &BackStep::to);
        clock.history = history_from(clock.hints, clock.steps);
    }
    return clocks;
}

class ZoneWriter {
public:
    explicit ZoneWriter(store::Database& db)
        : range_(db.prepare("INSERT INTO zone_range VALUES (?, ?, ?, ?, ?, ?)")),
          zone_(db.prepare("INSERT INTO source_zone VALUES (?, ?, ?)")),
          marks_(
              db.prepare("SELECT line, local_us, value, lead(line) OVER w, lead(local_us) OVER w, lead(value) OVER w, "
                         "row_number() OVER w FROM clock_mark WHERE source_id = ? AND kind = 'offset' WINDOW w AS "
                         "(ORDER BY line)")) {}

    /// False if no stamp of the file has an offset.
    bool write_own_offsets(const TimedSource& source) {
        std::optional<std::int64_t> first_offset;
        for (marks_.with(source.id); marks_.step();) {
            const bool is_first = marks_.integer(6) == 1;
            const bool is_last = marks_.is_null(3);
            const std::int64_t offset = marks_.integer(2);
            first_offset = first_offset.value_or(offset);
            range_.run(source.id, is_first ? long_ago : marks_.integer(1) - one_minute,
                       is_last ? far_ahead : marks_.integer(4) + (offset - marks_.integer(5) + 1) * one_minute,
                       is_first && source.first_line >= marks_.integer(0) ? 0 : marks_.integer(0),
                       is_last ? any_line : marks_.integer(3) - 1, offset);
        }
        if (first_offset) {
            zone_.run(source.id, first_offset, "stated in the file");
        }
        return first_offset.has_value();
    }

    void write(const TimedSource& source, const ZoneHistory& history, std::string_view basis) {
        Micros from = long_ago;
        int offset = history.first_offset_minutes;
        int first_offset = offset;
        for (const ZoneHistory::Change& change : history.changes) {
            range_.run(source.id, from, change.unsure_from, 0, any_line, offset);
            // The repeated hour: lines above the step back are its first pass, and the rest its second.
            const auto step = std::ranges::find_if(source.steps, [&](const BackStep& back) {
                return back.to >= change.unsure_from && back.from < change.unsure_to && back.from - back.to <= one_hour;
            });
            if (step != source.steps.end() && change.offset_minutes < offset) {
                range_.run(source.id, change.unsure_from, change.unsure_to, 0, step->line - 1, offset);
                range_.run(source.id, change.unsure_from, change.unsure_to, step->line, any_line,
                           change.offset_minutes);
            }
            from = change.unsure_to;
            offset = change.offset_minutes;
            first_offset = source.first >= from ? offset : first_offset;
        }
        range_.run(source.id, from, far_ahead, 0, any_line, offset);
        zone_.run(source.id, first_offset, basis);
    }

    void write_unknown(const TimedSource& source, std::string_view why) { zone_.run(source.id, std::nullopt, why); }

private:
    store::Statement range_;
    store::Statement zone_;
    store::Statement marks_;
};

} // namespace

void link_zones(const StepInput& input) {
    store::Database& db = input.db;
    add_anchor_hints(input);
    const std::map<std::int64_t, TimedSource> sources = timed_sources(db);
    const std::map<std::string, SharedClock> clocks = shared_clocks(db, sources);
    std::vector<std::pair<std::string, std::string>> stated; // The most particular glob first.
    for (store::Statement row =
             db.query("SELECT subject, value FROM facts WHERE kind = 'zone' ORDER BY length(subject) DESC, subject");
         row.step();) {
        stated.emplace_back(row.text(0), row.text(1));
    }

    ZoneWriter writer(db);
    for (const auto& [id, source] : sources) {
        if (writer.write_own_offsets(source)) {
            continue;
        }
        const auto fact = std::ranges::find_if(
            stated, [&file = source.file](const auto& one) { return glob_names_file(one.first, file); });
        const SharedClock& clock = clocks.at(source.clock);
        if (const auto zone = fact == stated.end() ? std::nullopt : Zone::parse(fact->second)) {
            writer.write(source, history_of(*zone, source.first, source.last), "stated as " + fact->second);
        } else if (clock.history) {
            writer.write(source, *clock.history, clock.basis);
        } else if (!clock.hints.empty()) {
            writer.write_unknown(source, "its UTC timestamps fit no one zone");
        }
    }
}

} // namespace lostrow::link
