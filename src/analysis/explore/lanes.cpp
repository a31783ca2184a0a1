#include "analysis/explore/lanes.hpp"

#include "analysis/route/network.hpp"

#include <map>
#include <tuple>

namespace lostrow::analysis::explore {
namespace {

constexpr std::size_t most_lanes = 100;

using TaskName = std::pair<std::string, std::string>;

/// Numbers the tasks so that each comes after those that feed it, and a chain stays together.
class FlowOrder {
public:
    FlowOrder(const routing::Network& network, const Route& route) {
        for (const Hop& hop : route.hops) {
            number(hop);
        }
        for (const bool writes_target : {true, false}) {
            for (const routing::Node& node : network.nodes()) {
                if (node.hop.writes_target == writes_target) {
                    follow(node);
                }
            }
        }
    }

    std::size_t of(const Lane& lane) const {
        const auto found = numbers_.find({lane.product, lane.task});
        return found == numbers_.end() ? numbers_.size() : found->second;
    }

private:
    void number(const Hop& hop) { numbers_.try_emplace({hop.product, hop.task}, numbers_.size()); }

    void follow(const routing::Node& node) {
        if (followed_.insert(&node).second) {
            for (const routing::Feed& feed : node.sources) {
                follow(*feed.from);
            }
            number(node.hop);
        }
    }

    std::map<TaskName, std::size_t> numbers_;
    std::set<const routing::Node*> followed_;
};

/// A lane with neither a log nor an event, such as that of a parameter file, has nothing to draw.
std::vector<Lane> stored_lanes(store::Database& db) {
    std::vector<Lane> lanes;
    std::map<std::int64_t, std::size_t> places;
    for (store::Statement row = db.prepare(R"(
             SELECT l.id, l.product, l.task, s.file, z.utc_offset, s.first_us
             FROM lane l JOIN lane_source m ON m.lane = l.id JOIN source s ON s.id = m.source_id
             JOIN source_order o ON o.source_id = s.id LEFT JOIN source_zone z ON z.source_id = s.id
             WHERE m.covers OR l.id IN (SELECT lane FROM event_tally WHERE kind <> 'setting')
             ORDER BY NOT m.covers, o.rank, l.task)");
         row.step();) {
        const auto [place, is_new] = places.try_emplace(row.integer("id"), lanes.size());
        if (is_new) {
            lanes.push_back({.id = row.integer("id"),
                             .product = row.string("product"),
                             .task = row.string("task"),
                             .utc_offset = row.maybe_integer("utc_offset")});
        }
        Lane& lane = lanes[place->second];
        lane.files.push_back(row.string("file"));
        lane.has_times = lane.has_times || !row.is_null("first_us");
    }
    return lanes;
}

/// A log that begins or ends in autumn's repeated hour has instants beyond its lowest and highest readings.
void widen_to_events(store::Database& db, std::vector<Lane>& lanes) {
    for (store::Statement row = db.prepare(R"(
             SELECT e.lane, min(e.utc_us) AS first, max(e.utc_us) AS last
             FROM lane_source m JOIN events e ON e.source_id = m.source_id AND e.lane = m.lane
             WHERE m.covers AND e.utc_us IS NOT NULL
               AND m.source_id IN (SELECT source_id FROM clock_mark WHERE kind = 'back')
             GROUP BY e.lane)");
         row.step();) {
        if (const auto lane = std::ranges::find(lanes, row.integer("lane"), &Lane::id);
            lane != lanes.end() && lane->logged) {
            lane->logged = Extent{std::min(lane->logged->from, row.integer("first")),
                                  std::max(lane->logged->to, row.integer("last"))};
        }
    }
}

void add_coverage(std::vector<Lane>& lanes, const Coverage& coverage, const Axis& axis) {
    std::map<std::int64_t, const TaskCoverage*> by_lane;
    for (const TaskCoverage& task : coverage.tasks) {
        by_lane[task.lane] = &task;
    }
    for (Lane& lane : lanes) {
        lane.is_off_route = coverage.route.leaves_out(lane.task);
        if (const auto found = by_lane.find(lane.id); found != by_lane.end()) {
            const TaskCoverage& task = *found->second;
            lane.utc_offset = task.utc_offset;
            if (task.period.start && task.period.end) {
                lane.logged = Extent{axis.place(*task.period.start, task.utc_offset),
                                     axis.place(*task.period.end, task.utc_offset)};
            }
        }
    }
    for (const Hop& hop : coverage.route.missing) {
        const auto is_hop = [&](const Lane& lane) { return lane.product == hop.product && lane.task == hop.task; };
        if (!hop.task.empty() && std::ranges::none_of(lanes, is_hop)) {
            lanes.push_back({.product = hop.product, .task = hop.task});
        }
    }
}

/// Where there are too many, those of the findings and of the route stay.
void keep_most_wanted(Lanes& lanes, const Answer& answer) {
    std::set<std::string> wanted;
    for (const Hop& hop : answer.coverage.route.hops) {
        wanted.insert(hop.task);
    }
    for (std::size_t i = 0; i < answer.findings.size() && wanted.size() < most_lanes; ++i) {
        wanted.insert(answer.findings[i].task);
    }
    std::ranges::stable_partition(lanes.drawn, [&](const Lane& lane) { return wanted.contains(lane.task); });
    lanes.left_out = static_cast<std::int64_t>(lanes.drawn.size() - most_lanes);
    lanes.drawn.resize(most_lanes);
}

} // namespace

std::optional<std::size_t> Lanes::index_of(std::int64_t id) const {
    const auto found = std::ranges::find(drawn, id, &Lane::id);
    return found == drawn.end() ? std::nullopt : std::optional<std::size_t>(found - drawn.begin());
}

std::optional<std::size_t> Lanes::index_of(const Finding& finding) const {
    const auto is_its = [&](const Lane& lane) {
        return lane.task == finding.task && (finding.product.empty() || lane.product == finding.product);
    };
    const auto is_its_file = [&](const Lane& lane) {
        return is_its(lane) && std::ranges::any_of(finding.evidence, [&](const Evidence& place) {
                   return std::ranges::count(lane.files, place.file) > 0;
               });
    };
    auto found = std::ranges::find_if(drawn, is_its_file);
    found = found == drawn.end() ? std::ranges::find_if(drawn, is_its) : found;
    return found == drawn.end() ? std::nullopt : std::optional<std::size_t>(found - drawn.begin());
}

Lanes lanes_of(store::Database& db, const Answer& answer, const Axis& axis) {
    Lanes lanes{stored_lanes(db)};
    add_coverage(lanes.drawn, answer.coverage, axis);
    widen_to_events(db, lanes.drawn);
    if (lanes.drawn.size() > most_lanes) {
        keep_most_wanted(lanes, answer);
    }
    const routing::Network network(db);
    for (Lane& lane : lanes.drawn) {
        if (const routing::Node* node = network.find(lane.product, lane.task)) {
            lane.role = node->hop.role;
        }
    }
    const FlowOrder flow(network, answer.coverage.route);
    std::ranges::stable_sort(lanes.drawn, {},
                             [&](const Lane& lane) { return std::tuple(lane.is_off_route, flow.of(lane)); });
    return lanes;
}

} // namespace lostrow::analysis::explore
