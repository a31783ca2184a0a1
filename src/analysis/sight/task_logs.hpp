#pragma once

#include "analysis/time/row_clock.hpp"
#include "lostrow/analysis/coverage.hpp"

namespace lostrow::analysis::sight {

/// A stretch on one task's own clock, both ends included.
struct Stretch {
    Micros from = 0;
    Micros to = 0;

    bool holds(Micros time) const { return from <= time && time <= to; }
    bool meets(const Stretch& other) const { return from <= other.to && other.from <= to; }
};

struct LogFile {
    std::int64_t source_id = 0;
    std::string name;
    std::string format;
    std::optional<Stretch> period;
    bool is_excerpt = false;
    bool is_witness = false; ///< It is the task's own log, so that its silence can mean something.
};

struct MutedComponent {
    std::string name; ///< Empty for all of them.
    Evidence since;
};

/// The logs of a task that the question concerns.
struct TaskLogs {
    std::int64_t lane = 0;
    std::string task;
    std::string product;
    std::vector<LogFile> files;
    const TaskCoverage* coverage = nullptr; ///< Null if it has only search results, or a server's log.
    std::optional<Micros> row_time;
    std::optional<Stretch> in_question; ///< When something could have happened to the rows. Nothing in a survey.
    std::vector<MutedComponent> muted;
};

/// Points into `coverage`.
std::vector<TaskLogs> logs_in_question(Investigation& investigation, const Suspect& suspect, const Coverage& coverage,
                                       const RowClock& clock);

} // namespace lostrow::analysis::sight
