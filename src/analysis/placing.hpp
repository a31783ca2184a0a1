#pragma once

#include "analysis/rows/named_rows.hpp"
#include "analysis/time/row_clock.hpp"

namespace lostrow::analysis {

/// Where one episode lies against the suspect.
struct Placement {
    std::optional<Relation> relation;
    bool is_other_table = false;
    Micros distance = 0; ///< From the suspect's likeliest time at that stage: negative if the episode ended before it.
    std::optional<std::int64_t> rows_during;
    std::optional<CommitRange> range; ///< Empty where the episode's own times stand.
    NamedRows::Naming naming;
};

/// Compares episodes with the suspect's table, keys and times. An episode's times are first moved back to those of the
/// commits that were passing its stage.
class Placer {
public:
    Placer(Investigation& investigation, const Suspect& suspect, const Coverage& coverage, const RowClock& clock);

    Placement place(const rules::Episode& episode, Records records);
    /// The source's name for the suspect's table.
    const std::string& table() const { return table_; }

private:
    /// Both ends included.
    struct Stretch {
        Micros from;
        Micros to;

        /// From `time` to the stretch: negative if the stretch ended before it.
        Micros distance_from(Micros time) const;
    };
    /// The times of the listed rows of one table, sorted.
    struct RowTimes {
        std::vector<Micros> readings;
        std::vector<Micros> instants;
    };

    static bool concerns(const rules::Episode& episode, std::string_view table);
    std::optional<CommitRange> range_of(const rules::Episode& episode);
    std::optional<Stretch> stretch_of(const rules::Episode& episode, const Interval& when, bool in_utc) const;
    void place_in_time(const rules::Episode& episode, Placement& placement) const;
    void place_among_rows(const rules::Episode& episode, Placement& placement) const;

    const store::Clocks& clocks_;
    const Suspect& suspect_;
    const Route& route_;
    RowClock row_clock_;
    NamedRows named_rows_;
    std::string table_;
    Micros window_;
    Micros row_precision_;
    std::map<std::string, const TaskCoverage*, std::less<>> tasks_;
    const TaskCoverage* first_timed_task_ = nullptr;
    std::map<std::string, RowTimes> rows_;
};

} // namespace lostrow::analysis
