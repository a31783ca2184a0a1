#include "analysis/explore/events.hpp"

#include <map>
#include <set>
#include <tuple>

namespace lostrow::analysis::explore {
namespace {

constexpr std::int64_t most_time_slices = 500;

constexpr std::string_view listed_events = R"(
    SELECT e.lane, e.kind, e.severity, e.local_us, e.utc_us, s.file, e.line, s.is_binary, e.table_name,
           e.component, e.thread, e.code, e.text
    FROM events e CROSS JOIN source s ON s.id = e.source_id
    WHERE e.kind <> 'setting' ORDER BY e.seq)";

void read_listed_events(store::Database& db, const Axis& axis, const Lanes& lanes,
                        const std::function<void(ListedEvent&)>& visit) {
    for (store::Statement row = db.prepare(listed_events); row.step();) {
        const std::optional<std::size_t> lane = lanes.index_of(row.integer("lane"));
        if (!lane) {
            continue;
        }
        ListedEvent event{.lane = *lane,
                          .kind = row.text("kind"),
                          .table = row.text("table_name"),
                          .place = {row.string("file"), row.integer("line"), row.is_true("is_binary")},
                          .record = {.line = row.integer("line"),
                                     .severity = from_name<Severity>(row.text("severity")).value_or(Severity::none),
                                     .component = row.text("component"),
                                     .thread = row.text("thread"),
                                     .code = row.text("code"),
                                     .text = row.text("text"),
                                     .raw = row.text("text")}};
        if (const auto local = row.maybe_integer("local_us")) {
            event.time =
                axis.place({.local = *local, .utc = row.maybe_integer("utc_us")}, lanes.drawn[*lane].utc_offset);
        }
        visit(event);
    }
}

/// Sorts events into groups by task, kind, level and slice of time, and gives each group the same allowance.
class Thinner {
public:
    Thinner(store::Database& db, const EventChoice& choice) : choice_(choice) {
        for (const Evidence& place : choice.cited) {
            cited_.emplace(place.line, place.file);
        }
        const std::int64_t kinds = *db.integer("SELECT count(*) FROM event_tally");
        const std::int64_t slices =
            std::clamp(static_cast<std::int64_t>(choice.budget) / (4 * kinds + 1), std::int64_t{1}, most_time_slices);
        slice_ = db.integer("SELECT max(last_us) - min(first_us) FROM source").value_or(0) / slices + 1;
        focus_slice_ = choice.focus ? choice.focus->length() / slices + 1 : 1;
    }

    void count(const ListedEvent& event) { ++group_of(event).size; }

    /// Finds the largest allowance that the budget pays for.
    void share_out() {
        std::vector<std::int64_t> sizes;
        sizes.reserve(groups_.size());
        for (const auto& [key, group] : groups_) {
            sizes.push_back(group.size);
        }
        std::ranges::sort(sizes);
        auto unspent = static_cast<std::int64_t>(choice_.budget);
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            allowance_ = std::max<std::int64_t>(1, unspent / static_cast<std::int64_t>(sizes.size() - i));
            if (sizes[i] > allowance_) {
                return;
            }
            unspent -= sizes[i];
        }
    }

    /// How many events this one stands for; 0 if another stands for it.
    std::int64_t weigh(const ListedEvent& event) {
        Group& group = group_of(event);
        // The group is cut into `allowance_` even parts, and the first of each stays.
        const auto part_of = [&](std::int64_t number) {
            return number * std::min(allowance_, group.size) / group.size;
        };
        const std::int64_t number = group.seen++;
        if (number > 0 && part_of(number) == part_of(number - 1)) {
            return 0;
        }
        std::int64_t end = number + 1;
        while (end < group.size && part_of(end) == part_of(number)) {
            ++end;
        }
        return end - number;
    }

private:
    enum class Standing : std::uint8_t { cited, in_focus, timed, untimed };
    struct Group {
        std::int64_t size = 0;
        std::int64_t seen = 0;
    };

    std::pair<Standing, std::int64_t> slice_of(const ListedEvent& event) const {
        if (cited_.contains({event.place.line, event.place.file})) {
            return {Standing::cited, event.place.line};
        }
        if (!event.time) {
            return {Standing::untimed, 0};
        }
        return choice_.focus && choice_.focus->holds(*event.time)
                   ? std::pair(Standing::in_focus, *event.time / focus_slice_)
                   : std::pair(Standing::timed, *event.time / slice_);
    }

    Group& group_of(const ListedEvent& event) {
        return groups_[{event.lane, slice_of(event), event.record.severity, std::string(event.kind)}];
    }

    const EventChoice& choice_;
    std::set<std::pair<std::int64_t, std::string_view>> cited_;
    Micros slice_;
    Micros focus_slice_;
    std::map<std::tuple<std::size_t, std::pair<Standing, std::int64_t>, Severity, std::string>, Group> groups_;
    std::int64_t allowance_ = 1;
};

} // namespace

std::int64_t list_events(store::Database& db, const Axis& axis, const Lanes& lanes, const EventChoice& choice,
                         const std::function<void(const ListedEvent&)>& visit) {
    const std::int64_t total = *db.integer("SELECT coalesce(sum(events), 0) FROM event_tally WHERE kind <> 'setting'");
    const auto budget = static_cast<std::int64_t>(choice.budget);
    std::optional<Thinner> thinner;
    if (total > budget) {
        thinner.emplace(db, choice);
        read_listed_events(db, axis, lanes, [&](const ListedEvent& event) { thinner->count(event); });
        thinner->share_out();
    }
    std::int64_t listed = 0;
    read_listed_events(db, axis, lanes, [&](ListedEvent& event) {
        event.weight = thinner ? thinner->weigh(event) : 1;
        if (event.weight > 0 && listed < budget) {
            ++listed;
            visit(event);
        }
    });
    return total - listed;
}

std::vector<StatedEvent> stated_events(store::Database& db, std::int64_t most) {
    std::vector<StatedEvent> events;
    for (store::Statement row = db.query("SELECT local_us, utc_us, text FROM stated_events WHERE local_us IS NOT NULL "
                                         "ORDER BY local_us, fact_id LIMIT ?",
                                         most);
         row.step();) {
        events.push_back({{.local = row.integer("local_us"), .utc = row.maybe_integer("utc_us")}, row.string("text")});
    }
    return events;
}

} // namespace lostrow::analysis::explore
