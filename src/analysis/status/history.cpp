#include "analysis/status/history.hpp"

#include "lostrow/analysis/investigation.hpp"

#include <limits>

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

/// Reads a lane's errors from its last one back, as far as they are asked for.
class ErrorReader {
public:
    explicit ErrorReader(Investigation& investigation)
        : place_in_(investigation), page_(investigation.db().prepare(R"(
            SELECT seq, file, line, time FROM events WHERE seq IN (
                SELECT e.seq FROM event_tally t CROSS JOIN event_row e
                WHERE t.lane = ?1 AND t.severity = 'error' AND e.seq IN (
                    SELECT seq FROM event WHERE kind = t.kind AND lane = ?1 AND severity = 'error' AND seq < ?2
                    ORDER BY seq DESC LIMIT ?3)
                ORDER BY e.seq DESC LIMIT ?3)
            ORDER BY seq DESC)")) {}

    std::optional<Place> before(std::int64_t lane, std::size_t later) {
        constexpr std::size_t most_errors = 20'000; // A lane's earlier errors do not tell why its last runs ended.
        Read& read = lanes_[lane];
        while (later >= read.errors.size() && later < most_errors && read.has_more) {
            read.has_more = false;
            for (page_.with(lane, read.seq, std::ssize(read.errors) + 16); page_.step(); read.has_more = true) {
                read.errors.push_back(place_in_(page_));
                read.seq = page_.integer("seq");
            }
        }
        return later < std::min(read.errors.size(), most_errors) ? std::optional(read.errors[later]) : std::nullopt;
    }

private:
    struct Read {
        std::vector<Place> errors; ///< The latest first.
        std::int64_t seq = std::numeric_limits<std::int64_t>::max();
        bool has_more = true;
    };

    PlaceReader place_in_;
    store::Statement page_;
    std::map<std::int64_t, Read> lanes_;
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
    const auto errors = std::make_shared<ErrorReader>(investigation);
    for (auto& [lane, history] : histories) {
        history.error_before = [errors, id = lane](std::size_t later) { return errors->before(id, later); };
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
