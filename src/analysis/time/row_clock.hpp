#pragma once

#include "analysis/time/progress.hpp"
#include "lostrow/analysis/coverage.hpp"

#include <map>
#include <memory>
#include <set>

namespace lostrow::analysis {

/// When a change was at one stage of one task, on that task's clock. A time is empty if the logs end before it.
struct Passage {
    std::optional<Moment> committed; ///< Empty, with all the rest, if it cannot be put on the task's clock.
    std::optional<Moment> earliest;
    std::optional<Moment> about;
    std::optional<Moment> latest;
    std::optional<Evidence> evidence; ///< The line that shows the lag. With none, only time spent down is counted.
    bool is_partial = false;          ///< That line shows the wait behind another task, whose own lag is not known.
};

/// The commit times of the changes that an episode can have met.
struct CommitRange {
    Interval bounds;
    Interval likeliest;
    Lag lag;                  ///< When it began.
    Micros in_flight = 0;     ///< So much of `likeliest`, at its start, is what was already on its way.
    bool is_skipped = false;  ///< The task was moved past `likeliest`.
    bool is_end_known = true; ///< False where the files give no time for the place that it was moved to.
    bool is_partial = false;  ///< Of a skipped range: as in `Passage`.
};

/// The map between the source's commit times and each task's own. A task is read when it is first asked about.
class RowClock {
public:
    /// Both must outlive it.
    RowClock(Investigation& investigation, const Coverage& coverage);
    /// Shares what `earlier` has read so far. It reads the rest from `investigation`, which may be another thread's.
    RowClock(Investigation& investigation, const RowClock& earlier);

    /// Reads each task of the coverage now.
    void read_tasks();

    /// `committed` is as `Suspect::at`. The stretch of a log that matters to a row is `earliest` to `latest`.
    Passage passage(const TaskCoverage& task, LossStage stage, const Moment& committed);
    /// The commit time of the last change that the task had handed on when its logs ended.
    std::optional<Moment> reached_at_end(const TaskCoverage& task);
    /// `when` must have a start. With no stage, a change can meet the episode anywhere in the task.
    CommitRange committed_during(std::string_view task, std::optional<LossStage> stage, Skips skips,
                                 const Interval& when);

private:
    struct Track {
        const TaskCoverage* logs = nullptr; ///< Null if only exports name the task.
        Progress reading;
        Progress writing;
        Track* upstream = nullptr;
        Micros in_flight = one_minute;
    };

    Track& track_of(std::int64_t lane);
    Track& track_named(std::string_view task);
    std::vector<Progress::Pause> pauses_of(const Track& track, std::int64_t lane, std::string_view side);
    void read_samples(Track& track, std::int64_t lane);
    Track* upstream_of(const Track& track);

    Lag lag_of(const Track& track, bool is_reading, const Moment& time, bool after_jumps = true) const;
    Micros on_axis(const Track& track, const Moment& time) const;
    Moment shifted(const Track& track, const Moment& time, Micros by) const;
    std::optional<CommitRange> skipped_during(const Track& track, const Interval& when) const;

    Investigation& investigation_;
    const Coverage& coverage_;
    std::map<std::int64_t, std::shared_ptr<Track>> tracks_; ///< None changes once it is read.
    std::map<std::string, Track*, std::less<>> by_name_;
    std::set<std::int64_t> partial_witnesses_;
};

} // namespace lostrow::analysis
