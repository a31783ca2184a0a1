#pragma once

#include "lostrow/analysis/coverage.hpp"
#include "lostrow/rules/runner.hpp"

namespace lostrow::analysis {

/// Where one episode lies against the suspect.
struct Placement {
    std::optional<Relation> relation;
    bool is_other_table = false;
    Micros distance = 0; ///< From the suspect time: negative if the episode ended before it.
    std::optional<std::int64_t> rows_during;
};

/// Compares episodes with the suspect's table and times, each on the clock that both can be read on.
class Placer {
public:
    Placer(Investigation& investigation, const Suspect& suspect, const Coverage& coverage);

    Placement place(const rules::Episode& episode);
    /// The source's name for the suspect's table.
    const std::string& table() const { return table_; }

private:
    /// Both ends included.
    struct Stretch {
        Micros from;
        Micros to;
    };
    /// The times of the listed rows of one table, sorted.
    struct RowTimes {
        std::vector<Micros> readings;
        std::vector<Micros> instants;
    };

    static bool concerns(const rules::Episode& episode, std::string_view table);
    std::optional<Stretch> stretch_of(const rules::Episode& episode, bool in_utc) const;
    void place_in_time(const rules::Episode& episode, Placement& placement) const;
    void place_among_rows(const rules::Episode& episode, Placement& placement) const;

    const store::Clocks& clocks_;
    const Suspect& suspect_;
    std::string table_;
    Micros window_;
    Micros row_precision_;
    std::map<std::string, const TaskCoverage*, std::less<>> tasks_;
    const TaskCoverage* first_timed_task_ = nullptr;
    std::map<std::string, RowTimes> rows_;
};

} // namespace lostrow::analysis
