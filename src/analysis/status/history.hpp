#pragma once

#include "lostrow/analysis/status.hpp"

#include <functional>
#include <map>

/// What the files show of each task's state, as it was read.
namespace lostrow::analysis::states {

struct Place {
    std::optional<Moment> time;
    Evidence line;
};

/// As in the table `task_run`.
enum class Ending : std::uint8_t { orderly, failed, killed, crashed, unknown, ongoing };
constexpr std::array<std::string_view, 6> names_of(Ending /*tag*/) {
    return {"orderly", "failed", "killed", "crashed", "unknown", "ongoing"};
}

struct Run {
    Place begin;
    Place end;
    bool shows_start = false;
    Ending ending = Ending::unknown;
    std::optional<bool> restarts;       ///< Whether it tries again by itself.
    std::optional<Place> first_failure; ///< With `attempts`: where it failed again and again without ending.
    std::int64_t attempts = 1;

    bool has_failed() const {
        return ending == Ending::failed || ending == Ending::killed || ending == Ending::crashed;
    }
};

struct History {
    std::vector<Run> runs;
    /// The error that this many others follow; nothing past the earliest. They may be millions, so each is read on
    /// demand.
    std::function<std::optional<Place>(std::size_t later)> error_before;
};

/// A row of the table `listed_state`.
struct Listing {
    TaskState state = TaskState::unknown;
    std::string shown_by;
    Place place;
    std::optional<Moment> since;
};

/// By lane. Only lanes with a run are there. They must not outlive the investigation.
std::map<std::int64_t, History> read_histories(Investigation& investigation);
/// The last of each task, by product and task.
std::map<std::pair<std::string, std::string>, Listing> read_listings(Investigation& investigation);

} // namespace lostrow::analysis::states
