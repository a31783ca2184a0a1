#pragma once

#include "lostrow/analysis/coverage.hpp"
#include "lostrow/input/code_page.hpp"
#include "lostrow/model/limits.hpp"

namespace lostrow::analysis {

inline constexpr std::size_t max_missing_rows = 100'000;

/// Reads the columns `table,key,time`. Throws Error that names the first bad line and counts the others.
std::vector<MissingRow> read_missing_rows(const std::string& path, DateOrder date_order, const Limits& limits,
                                          const std::vector<input::StatedEncoding>& encodings = {});

struct ClusterLine {
    Evidence evidence;
    std::string text; ///< Log text: it may hold row values.
};

/// Missing rows that lie close together in time where no finding does, or that lie outside the logs.
struct Cluster {
    Interval when; ///< From its first row to its last.
    std::int64_t rows = 0;
    bool is_covered = true;   ///< False for the rows, close together or not, that changed when no log was written.
    double share_of_time = 0; ///< Of the time covered, from 0 to 1.
    std::vector<std::string> tables;
    std::string summary;
    std::vector<ClusterLine> lines; ///< What was logged just before, in and after it.
};

/// Weighs each finding by how much more of the suspect's rows it holds than its share of time would give, and lifts a
/// lead that holds a strong cluster to likely. Returns what no finding explains, largest first. Call it before ranking.
std::vector<Cluster> weigh_rows(Investigation& investigation, const Suspect& suspect, const Coverage& coverage,
                                std::vector<Finding>& findings);

} // namespace lostrow::analysis
