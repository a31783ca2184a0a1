#include "lostrow/analysis/overview.hpp"

#include "analysis/overview_bars.hpp"
#include "analysis/overview_clock.hpp"
#include "lostrow/analysis/investigation.hpp"

#include <algorithm>
#include <tuple>

namespace lostrow::analysis {
namespace {

constexpr std::size_t most_lanes_drawn = 8;
constexpr std::size_t most_findings_drawn = 8;
constexpr std::size_t most_bars_in_a_panel = 500;
constexpr std::size_t most_tracks_in_a_lane = 10;
constexpr std::size_t most_holes_in_a_lane = 20;
constexpr std::size_t most_event_groups = 5000;
constexpr std::size_t most_events_listed = 40;

constexpr std::string_view overview_intervals = R"(
    SELECT lane, 'run', time, end_time, NULL, ending = 'ongoing', ending IN ('failed', 'killed', 'crashed') FROM task_run
    UNION ALL
    SELECT lane, 'load', time, end_time, table_name, 0, superseded AND NOT finished FROM loads
    UNION ALL
    SELECT lane, kind, time, end_time, table_name, ongoing, ending = 'broken' FROM spans)";

constexpr std::string_view overview_events = R"(
    SELECT lane, local_us, utc_us, severity, kind, seq,
           coalesce(table_name, '') || ' ' || coalesce(code, '') || ' ' || coalesce(component, ''),
           CASE kind WHEN 'latency' THEN coalesce(attrs ->> 'target_seconds', attrs ->> 'source_seconds') END
    FROM events WHERE local_us IS NOT NULL AND kind <> 'setting')";

bool belongs_to_lane(const Finding& finding, const TaskCoverage& task) {
    return finding.task == task.task && (finding.product.empty() || finding.product == task.product);
}

bool is_worth_drawing(const Finding& finding) {
    return finding.when.start && finding.dismissed_because.empty();
}

/// The tasks that have a period, those of the first findings first.
std::vector<TaskCoverage> tasks_to_draw(const Answer& answer) {
    std::vector<TaskCoverage> tasks = answer.coverage.tasks;
    std::erase_if(tasks, [](const TaskCoverage& task) { return !task.period.start; });
    std::ranges::stable_sort(tasks, {}, [&](const TaskCoverage& task) {
        const auto concerns_task = [&](const Finding& finding) { return belongs_to_lane(finding, task); };
        return std::ranges::find_if(answer.findings, concerns_task) - answer.findings.begin();
    });
    return tasks;
}

void widen_extent(std::optional<Extent>& extent, const Extent& other) {
    extent = extent ? Extent{std::min(extent->from, other.from), std::max(extent->to, other.to)} : other;
}

Extent with_margin(const Extent& extent, Micros margin) {
    return {extent.from - margin, extent.to + margin};
}

template <class T>
T& bin_at(std::vector<T>& bins, const Extent& period, Micros time) {
    bins.resize(overview_bins);
    return bins[overview_bin(period, time)];
}

class OverviewBuilder {
public:
    OverviewBuilder(Investigation& investigation, const Answer& answer)
        : db_(investigation.db()), answer_(answer), tasks_(tasks_to_draw(answer)),
          clock_(investigation.clocks(), tasks_), lanes_(std::min(tasks_.size(), most_lanes_drawn)) {}

    Overview build() && {
        const std::optional<Extent> period = whole_period();
        if (!period) {
            return {};
        }
        overview_.utc_offset = clock_.utc_offset();
        overview_.lanes_left_out = static_cast<std::int64_t>(tasks_.size() - lanes_);
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            if (!tasks_[lane].utc_offset && overview_.utc_offset) {
                overview_.unplaced.push_back(lane_name(tasks_[lane]));
            }
        }
        panels_.push_back(&overview_.whole.emplace(empty_panel(*period)));
        if (const std::optional<Extent> focus = close_up_period();
            focus && focus->length() * 2 < period->length() && focus->meets(*period)) {
            panels_.push_back(&overview_.close_up.emplace(empty_panel(*focus)));
            overview_.events_are_close_up = answer_.suspect.at.has_value();
        }
        add_intervals();
        add_events();
        return std::move(overview_);
    }

private:
    std::string lane_name(const TaskCoverage& task) {
        const std::vector<std::string> file = db_.texts("SELECT file FROM source WHERE id = ?", task.source_id);
        return task.task.empty() && !file.empty() ? file.front() : task.task;
    }

    std::optional<std::size_t> lane_index(std::int64_t lane) const {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(tasks_, lane, &TaskCoverage::lane) - tasks_.begin());
        return index < lanes_ ? std::optional(index) : std::nullopt;
    }

    /// The suspect's times, as the first task that can place them reads them.
    std::optional<Extent> suspect_extent() const {
        std::optional<Extent> extent;
        for (std::size_t lane = 0; lane < lanes_ && !extent; ++lane) {
            if (const std::optional<Micros> at = clock_.place(tasks_[lane], answer_.suspect.at)) {
                return Extent{*at, *at};
            }
            for (const MissingRow& row : answer_.suspect.rows) {
                if (const std::optional<Micros> at = clock_.place(tasks_[lane], row.time)) {
                    widen_extent(extent, {*at, *at});
                }
            }
        }
        return extent;
    }

    std::optional<Extent> whole_period() const {
        std::optional<Extent> period;
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            if (const std::optional<Extent> logged = clock_.extent(tasks_[lane], tasks_[lane].period)) {
                widen_extent(period, *logged);
            }
        }
        if (!period) {
            return std::nullopt;
        }
        // A suspect time outside the logs is worth seeing, unless it would shrink them to a line.
        if (const std::optional<Extent> suspect = suspect_extent()) {
            const Extent reach = with_margin(*period, std::max(4 * period->length(), one_hour));
            if (reach.holds(suspect->from) && reach.holds(suspect->to)) {
                widen_extent(period, *suspect);
            }
        }
        return with_margin(*period, std::max(period->length() / 80, one_second));
    }

    std::optional<Extent> first_episode() const {
        const auto first = std::ranges::find_if(answer_.findings, is_worth_drawing);
        for (std::size_t lane = 0; lane < lanes_ && first != answer_.findings.end(); ++lane) {
            if (belongs_to_lane(*first, tasks_[lane])) {
                return clock_.extent(tasks_[lane], drawn_episodes(*first).front());
            }
        }
        return std::nullopt;
    }

    std::optional<Extent> close_up_period() const {
        const std::optional<Extent> episode = first_episode();
        if (!answer_.suspect.at) {
            return episode ? std::optional(with_margin(*episode, std::max(episode->length(), 10 * one_minute)))
                           : std::nullopt;
        }
        std::optional<Extent> focus = suspect_extent();
        if (focus) {
            focus = with_margin(*focus, std::max(answer_.suspect.window, one_minute));
        }
        // A bar that fills the whole close-up says little, so its ends are taken in if they are not far.
        if (focus && episode && episode->meets(*focus) && episode->length() < 6 * focus->length()) {
            widen_extent(focus, with_margin(*episode, episode->length() / 8));
        }
        return focus;
    }

    Panel empty_panel(const Extent& period) {
        Panel panel{.period = period};
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            const TaskCoverage& task = tasks_[lane];
            LanePicture picture{.name = lane_name(task),
                                .logged = clock_.extent(task, task.period),
                                .suspect = clock_.place(task, answer_.suspect.at)};
            BarCollector holes(period);
            for (const Hole& hole : task.holes) {
                if (const std::optional<Extent> extent = clock_.extent(task, hole.when)) {
                    holes.add({.when = *extent});
                }
            }
            for (const Bar& hole : holes.bars(most_holes_in_a_lane)) {
                picture.holes.push_back(hole.when);
            }
            for (const MissingRow& row : answer_.suspect.rows) {
                if (const std::optional<Micros> at = clock_.place(task, row.time); at && period.holds(*at)) {
                    ++bin_at(picture.missing_rows, period, *at);
                }
            }
            panel.lanes.push_back(std::move(picture));
        }
        add_findings(panel);
        return panel;
    }

    void add_findings(Panel& panel) const {
        std::size_t drawn = 0;
        for (std::size_t index = 0; index < answer_.findings.size() && drawn < most_findings_drawn; ++index) {
            const Finding& finding = answer_.findings[index];
            const auto task =
                std::ranges::find_if(tasks_, [&](const TaskCoverage& one) { return belongs_to_lane(finding, one); });
            const std::size_t lane = task == tasks_.end() ? 0 : task - tasks_.begin();
            if (!is_worth_drawing(finding) || lane >= lanes_) {
                continue;
            }
            BarCollector collector(panel.period);
            for (const Interval& episode : drawn_episodes(finding)) {
                if (const std::optional<Extent> extent = clock_.extent(tasks_[lane], episode)) {
                    collector.add({.when = *extent, .is_open = episode.ongoing});
                }
            }
            if (!collector.empty()) {
                panel.lanes[lane].findings.push_back({index, collector.bars(30)});
                ++drawn;
            }
        }
    }

    void add_intervals() {
        // Runs and loads come first in a lane, and then the spans by name.
        using Key = std::tuple<std::size_t, int, std::string>;
        std::vector<std::map<Key, BarCollector>> collectors(panels_.size());
        const auto moment = [](std::string_view text) {
            const std::optional<Stamp> stamp = parse_iso_time(text);
            return stamp ? std::optional(Moment{.local = stamp->local}) : std::nullopt;
        };
        for (store::Statement row = db_.query(overview_intervals); row.step();) {
            const std::optional<std::size_t> lane = lane_index(row.integer(0));
            const Interval when{moment(row.text(2)), moment(row.text(3)), row.integer(5) != 0};
            const std::optional<Extent> extent = lane ? clock_.extent(tasks_[*lane], when) : std::nullopt;
            const std::string kind = row.string(1);
            for (std::size_t i = 0; extent && i < panels_.size(); ++i) {
                const Key key{*lane, kind == "run" ? 0 : (kind == "load" ? 1 : 2), kind};
                BarCollector& collector = collectors[i].try_emplace(key, panels_[i]->period).first->second;
                collector.add(
                    {.when = *extent, .table = row.string(4), .is_open = when.ongoing, .is_cut = row.integer(6) != 0});
            }
        }
        for (std::size_t i = 0; i < panels_.size(); ++i) {
            for (const auto& [key, collector] : collectors[i]) {
                std::vector<Track>& tracks = panels_[i]->lanes[std::get<0>(key)].tracks;
                if (!collector.empty() && tracks.size() < most_tracks_in_a_lane) {
                    tracks.push_back({std::get<2>(key), collector.bars(most_bars_in_a_panel / collectors[i].size())});
                }
            }
        }
    }

    struct EventGroup {
        FoldedEvent event;
        int gravity = 0; ///< 2 for an error, 1 for a warning.
    };

    void add_events() {
        std::map<std::string, EventGroup> groups;
        const Extent listed = (overview_.events_are_close_up ? overview_.close_up : overview_.whole)->period;
        for (store::Statement row = db_.query(overview_events); row.step();) {
            const std::optional<std::size_t> lane = lane_index(row.integer(0));
            const Moment time{.local = row.integer(1), .utc = row.maybe_integer(2)};
            const std::optional<Micros> at = lane ? clock_.place(tasks_[*lane], time) : std::nullopt;
            if (!at) {
                continue;
            }
            const int gravity = row.text(3) == "error" ? 2 : static_cast<int>(row.text(3) == "warning");
            count_event(*lane, *at, gravity, row.is_null(7) ? std::nullopt : std::optional(row.real(7)));
            if (!listed.holds(*at) || row.text(4) == "latency") {
                continue;
            }
            const std::string key = row.string(0).append(row.text(3)).append(row.text(4)).append(row.text(6));
            if (groups.size() < most_event_groups || groups.contains(key)) {
                FoldedEvent& event = groups.try_emplace(key, EventGroup{{row.integer(5)}, gravity}).first->second.event;
                event.last_seq = row.integer(5);
                ++event.count;
            } else {
                ++overview_.events_left_out;
            }
        }
        list_events(groups);
    }

    void count_event(std::size_t lane, Micros at, int gravity, std::optional<double> latency) {
        for (Panel* panel : panels_) {
            LanePicture& picture = panel->lanes[lane];
            if (gravity > 0 && panel->period.holds(at)) {
                ++bin_at(gravity == 2 ? picture.errors : picture.warnings, panel->period, at);
            }
            if (latency && panel->period.holds(at)) {
                std::optional<double>& highest = bin_at(picture.latency, panel->period, at);
                highest = std::max(highest.value_or(0), *latency);
            }
        }
    }

    void list_events(const std::map<std::string, EventGroup>& groups) {
        std::vector<EventGroup> ranked;
        ranked.reserve(groups.size());
        for (const auto& [key, group] : groups) {
            ranked.push_back(group);
        }
        std::ranges::sort(ranked, {}, [](const EventGroup& group) {
            return std::tuple(-group.gravity, group.event.count, group.event.seq);
        });
        for (const EventGroup& group : ranked) {
            if (overview_.events.size() < most_events_listed) {
                overview_.events.push_back(group.event);
            } else {
                overview_.events_left_out += group.event.count;
            }
        }
        std::ranges::sort(overview_.events, {}, &FoldedEvent::seq);
    }

    store::Database& db_;
    const Answer& answer_;
    std::vector<TaskCoverage> tasks_;
    OverviewClock clock_;
    std::size_t lanes_; ///< How many of `tasks_` are drawn.
    Overview overview_;
    std::vector<Panel*> panels_;
};

} // namespace

Overview overview_of(Investigation& investigation, const Answer& answer) {
    return OverviewBuilder(investigation, answer).build();
}

} // namespace lostrow::analysis
