#include "analysis/status/history.hpp"

#include "lostrow/analysis/investigation.hpp"

namespace lostrow::analysis::states {
namespace {

/// Reads the columns `file`, `line` and `time`, behind a prefix.
class PlaceReader {
public:
    explicit PlaceReader(Investigation& investigation) : clocks_(investigation.clocks()) {
        for (store::Statement row = investigation.db().query("SELECT id, file, is_binary FROM source"); row.step();) {
            files_[row.string("file")] = {row.integer("id"), row.is_true("is_binary")};
        }
    }

    Place operator()(const store::Statement& row, const std::string& prefix = "") const {
        const auto& [name, file] = *files_.find(row.text(prefix + "file"));
        const std::int64_t line = row.integer(prefix + "line");
        const std::optional<Stamp> stamp = parse_iso_time(row.text(prefix + "time"));
        return {stamp ? std::optional(clocks_.moment(file.id, line, *stamp)) : std::nullopt,
                {name, line, file.is_binary}};
    }

private:
    struct File {
        std::int64_t id = 0;
        bool is_binary = false;
    };

    const store::Clocks& clocks_;
    std::map<std::string, File, std::less<>> files_;
};

Ending ending_in(const store::Statement& row) {
    return from_name<Ending>(row.text("ending")).value_or(Ending::unknown);
}

void add_log_endings(store::Database& db, const PlaceReader& place_in, std::map<std::int64_t, History>& histories) {
    for (store::Statement row = db.query("SELECT * FROM log_ending"); row.step();) {
        std::vector<Run>& runs = histories[row.integer("lane")].runs;
        Run& last = runs.empty() ? runs.emplace_back() : runs.back();
        last.end = place_in(row);
        last.ending = ending_in(row);
        last.restarts = row.is_null("restarts") ? std::nullopt : std::optional(row.is_true("restarts"));
        if (!row.is_null("attempts")) {
            last.attempts = row.integer("attempts");
            last.first_failure = place_in(row, "first_");
        }
    }
}

} // namespace

std::map<std::int64_t, History> read_histories(Investigation& investigation) {
    store::Database& db = investigation.db();
    const PlaceReader place_in(investigation);
    std::map<std::int64_t, History> histories;
    for (store::Statement row = db.query("SELECT * FROM task_run ORDER BY rowid"); row.step();) {
        histories[row.integer("lane")].runs.push_back({.begin = place_in(row),
                                                       .end = place_in(row, "end_"),
                                                       .shows_start = row.maybe_integer("started") != 0,
                                                       .ending = ending_in(row)});
    }
    add_log_endings(db, place_in, histories);
    // A run's last errors tell why it ended. Those before them, which may be millions, do not.
    for (store::Statement row = db.query(R"(
             SELECT lane, file, line, time FROM events WHERE seq IN (
                 SELECT seq FROM (SELECT seq, row_number() OVER (PARTITION BY lane ORDER BY seq DESC) AS recency
                                  FROM event WHERE severity = 'error'
                                    AND kind IN (SELECT kind FROM event_tally WHERE severity = 'error')) WHERE recency <= 20000)
             ORDER BY seq)");
         row.step();) {
        if (const auto history = histories.find(row.integer("lane")); history != histories.end()) {
            history->second.errors.push_back(place_in(row));
        }
    }
    return histories;
}

std::map<std::pair<std::string, std::string>, Listing> read_listings(Investigation& investigation) {
    const PlaceReader place_in(investigation);
    std::map<std::pair<std::string, std::string>, Listing> listings;
    for (store::Statement row = investigation.db().query("SELECT * FROM listed_state ORDER BY rowid"); row.step();) {
        Listing listing{from_name<TaskState>(row.text("state")).value_or(TaskState::unknown), row.string("shown_by"),
                        place_in(row)};
        if (listing.place.time && !row.is_null("utc_us")) {
            listing.place.time->utc = row.integer("utc_us");
        }
        if (const std::optional<Stamp> since = parse_iso_time(row.text("since"))) {
            listing.since = Moment{since->local, since->digits, row.maybe_integer("since_utc_us")};
        }
        listings[{row.string("product"), row.string("task")}] = std::move(listing);
    }
    return listings;
}

} // namespace lostrow::analysis::states
