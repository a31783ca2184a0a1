#include "analysis/route/network.hpp"

#include "lostrow/model/attributes.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/text.hpp"

#include <fmt/core.h>

namespace lostrow::analysis::routing {
namespace {

constexpr std::size_t most_tasks_in_help = 40;

/// The tasks whose logs name one of the tables in ?1, or whose selection takes one. A bare name may be a table in
/// another schema than the one that is excluded.
constexpr std::string_view carriers_query = R"(
    WITH sought AS MATERIALIZED (SELECT value AS name FROM json_each(?1))
    SELECT l.product, l.task FROM event_table e JOIN lane l ON l.id = e.lane JOIN sought ON same_table(e.table_name, name)
    WHERE e.table_name NOT GLOB '*[*?]*'
    UNION
    SELECT t.product, t.task FROM hop_table t JOIN sought ON same_table(t.table_name, name) OR same_table(t.target_table, name)
    WHERE t.includes AND NOT (t.table_name GLOB '*[*?]*' AND name GLOB '*.*' AND EXISTS (
        SELECT 1 FROM hop_table x
        WHERE x.product = t.product AND x.task = t.task AND x.includes = 0 AND x.list IS t.list
          AND same_table(x.table_name, name))))";

auto node_key(const Node& node) {
    return std::pair<std::string_view, std::string_view>(node.hop.task, node.hop.product);
}

} // namespace

Network::Network(store::Database& db) : db_(db) {
    for (store::Statement row = db.query(R"(
             SELECT *, (product, task) IN (SELECT l.product, l.task FROM lane l JOIN lane_source s ON s.lane = l.id
                                           WHERE s.covers AND l.task IS NOT NULL) AS has_logs
             FROM hop ORDER BY task, product)");
         row.step();) {
        nodes_.push_back({.hop = {.task = row.string("task"),
                                  .product = row.string("product"),
                                  .role = row.string("role"),
                                  .reads_source = row.is_null("fed_by"),
                                  .writes_target = row.is_null("feeds"),
                                  .only_loads = row.maybe_integer("captures") == 0 && row.is_true("loads"),
                                  .has_logs = row.is_true("has_logs")},
                          .alias = row.string("alias"),
                          .fed_by = row.string("fed_by"),
                          .feeds = row.string("feeds"),
                          .target = row.string("target"),
                          .may_load = row.maybe_integer("loads") != 0,
                          .lists_tables = row.is_true("lists_tables")});
    }
    for (store::Statement row = db.query("SELECT * FROM hop_feed ORDER BY upstream"); row.step();) {
        Node* node = node_of(row.text("product"), row.text("task"));
        if (const Node* from = find(row.text("product"), row.text("upstream")); node != nullptr && from != nullptr) {
            node->sources.push_back({from, row.is_true("is_stated")});
        }
    }
}

const Node* Network::find(std::string_view product, std::string_view task) const {
    const auto found = std::ranges::lower_bound(nodes_, std::pair(task, product), {}, node_key);
    return found != nodes_.end() && node_key(*found) == std::pair(task, product) ? &*found : nullptr;
}

Node* Network::node_of(std::string_view product, std::string_view task) {
    const Node* found = find(product, task);
    return found == nullptr ? nullptr : &nodes_[static_cast<std::size_t>(found - nodes_.data())];
}

const Node& Network::named(std::string_view typed) const {
    std::vector<std::string> names;
    std::vector<const Node*> alike;
    for (const Node& node : nodes_) {
        if (node.hop.task == typed) {
            return node;
        }
        if (equals_ignoring_case(node.hop.task, typed) || equals_ignoring_case(node.alias, typed)) {
            alike.push_back(&node);
        }
        names.push_back(node.hop.task);
    }
    if (alike.size() == 1) {
        return *alike.front();
    }
    if (names.empty()) {
        throw Error(fmt::format("there is no task '{}': these files name no task that carries rows", typed),
                    "leave --task out");
    }
    const std::optional<std::string> guess = alike.empty() ? closest(typed, names) : std::nullopt;
    const std::size_t unlisted = names.size() - std::min(names.size(), most_tasks_in_help);
    names.resize(names.size() - unlisted);
    throw Error(alike.empty() ? fmt::format("there is no task '{}' in these files", typed)
                              : fmt::format("'{}' is the name of several tasks", typed),
                fmt::format("{} tasks are: {}{}", guess ? "did you mean " + *guess + "? The" : "the", join(names, ", "),
                            unlisted == 0 ? "" : fmt::format(", and {} more that `lostrow status` lists", unlisted)));
}

void Network::weigh(const std::set<std::string>& tables, const std::set<std::string>& lacking) {
    if (tables.empty() || nodes_.size() < 2) {
        return;
    }
    for (Node& node : nodes_) {
        node.carries = node.lists_tables || lacking.contains(node.hop.task) ? Carries::no : Carries::maybe;
    }
    for (store::Statement row = db_.query(carriers_query, json_array({tables.begin(), tables.end()})); row.step();) {
        if (Node* node = node_of(row.text("product"), row.text("task"))) {
            node->carries = Carries::yes;
        }
    }
}

std::vector<Feed> likeliest_sources(const Node& node) {
    Carries best = Carries::no;
    for (const Feed& feed : node.sources) {
        best = std::min(best, feed.from->carries);
    }
    std::vector<Feed> likeliest = node.sources;
    std::erase_if(likeliest, [&](const Feed& feed) { return feed.from->carries != best; });
    return likeliest;
}

} // namespace lostrow::analysis::routing
