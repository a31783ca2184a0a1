#pragma once

#include "analysis/sight/lost_parts.hpp"
#include "analysis/sight/unread_lines.hpp"
#include "lostrow/rules/rule.hpp"

#include <functional>

namespace lostrow::analysis::sight {

/// Why a check that found nothing is still not ruled out.
struct Doubt {
    std::string reason;
    std::vector<std::string> requests;
};

/// What the files of a case could have shown, for one question. docs/ruled-out.md gives the conditions.
class Sight {
public:
    /// Keeps the suspect and the coverage by reference.
    Sight(Investigation& investigation, const Suspect& suspect, const Coverage& coverage, const RowClock& clock);

    /// A check that found nothing stays ruled out only if the files would have shown what the rule looks for.
    void judge(const rules::Rule& rule, Check& check) const;

private:
    std::optional<Doubt> unseen_time(const rules::Rule& rule) const;
    std::optional<Doubt> only_excerpts(const rules::Rule& rule) const;
    std::optional<Doubt> missing_hop(const rules::Rule& rule) const;
    std::optional<Doubt> unseen_task(const rules::Rule& rule) const;
    std::optional<Doubt> dropped_input(const rules::Rule& rule) const;
    bool could_have_shown(const LostPart& part, const rules::Rule& rule) const;
    std::optional<Doubt> unexplained_error(const rules::Rule& rule) const;
    const UnreadLine* first_unread(const rules::Rule& rule, const std::function<bool(const UnreadLine&)>& fits) const;

    const Suspect& suspect_;
    const Coverage& coverage_;
    std::vector<TaskLogs> tasks_;
    std::vector<std::string> products_with_whole_files_; ///< An empty name stands for a file of no product.
    std::vector<UnreadLine> unread_;
    std::vector<LostPart> lost_;
};

} // namespace lostrow::analysis::sight
