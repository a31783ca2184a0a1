#pragma once

#include "lostrow/analysis/route.hpp"
#include "lostrow/analysis/suspect.hpp"
#include "lostrow/model/finding.hpp"

namespace lostrow::analysis {

class Investigation;

enum class CoverageStatus : std::uint8_t { covered, not_covered, unknown };
constexpr std::array<std::string_view, 3> names_of(CoverageStatus /*tag*/) {
    return {"covered", "not_covered", "unknown"};
}

/// A stretch inside a task's logs for which lines are missing.
struct Hole {
    Interval when;
    std::string reason;
    Evidence evidence;
};

/// One task, or one file that names none, and the time that its logs speak for.
struct TaskCoverage {
    std::int64_t lane = 0;
    std::int64_t source_id = 0; ///< One of its logs, for `Clocks`.
    std::string task;
    std::string product;      ///< `replicate`
    std::string product_name; ///< `Qlik Replicate`, `AWS DMS`
    std::string version;      ///< This and the next three are settings of those names; any may be empty.
    std::string source_type;
    std::string target_type;
    std::string apply_mode;
    Interval period; ///< Empty if no line has a time.
    std::vector<Hole> holes;
    std::optional<int> utc_offset; ///< Minutes.
    std::string zone_basis;        ///< "from the load timestamps"
    std::optional<CoverageStatus> status;
    bool lacks_table = false; ///< It is known not to carry the suspect's table, or is off the route.
};

/// A log that holds only some of its lines: a paste, a grep or a filtered query. It rules nothing out.
struct PartialLog {
    std::string file;
    std::string reason; ///< "its lines have no times"
};

/// An input, or a part of one, that was dropped or not understood.
struct UnreadInput {
    std::string file;
    std::int64_t line = 0; ///< 0 if no one line is to blame.
    std::string reason;
    std::string remedy;
    std::int64_t problems = 1; ///< In this file. The reason is the gravest.
};

struct Coverage {
    std::optional<CoverageStatus> status; ///< Of the suspect time; nothing without one.
    std::string reason;                   ///< A sentence, with the remedy where there is one.
    std::string phase;                    ///< "before the load", "cached changes", "normal CDC"; may be empty.
    std::vector<TaskCoverage> tasks;
    std::int64_t files_read = 0; ///< In whole or in part.
    std::int64_t files_skipped = 0;
    std::int64_t files_duplicate = 0;
    std::int64_t files_partial = 0;
    std::int64_t files_failed = 0;
    Route route;
    std::vector<PartialLog> excerpts; ///< Those of the tasks that the question concerns.
    std::vector<UnreadInput> unread;  ///< One for each file, the gravest first.
};

Coverage coverage_of(Investigation& investigation, const Suspect& suspect);

} // namespace lostrow::analysis
