#include "analysis/sight/sight.hpp"

#include "analysis/sight/telltales.hpp"
#include "lostrow/analysis/investigation.hpp"
#include "lostrow/formats/format.hpp"
#include "lostrow/model/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lostrow::analysis::sight {
namespace {

bool is_among(const std::vector<std::string>& names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

bool is_for(const rules::Rule& rule, std::string_view product) {
    return rule.products.empty() || is_among(rule.products, product);
}

bool needs_a_log(const rules::Rule& rule) {
    return std::ranges::any_of(rule.needs, [](const std::string& name) { return formats::find_format(name)->is_log; });
}

/// A rule about configuration can be settled without a log, unless it says that it needs one.
bool rests_on_logs(const rules::Rule& rule) {
    return needs_a_log(rule) || (rule.needs.empty() && rule.verdict.timing != rules::Timing::always);
}

bool bears_from_afar(const rules::Rule& rule) {
    return rule.outlasts_window || rule.verdict.timing != rules::Timing::interval ||
           rule.verdict.skips != Skips::nothing;
}

/// A task that only reads the source rejects no row, and one that only writes the target misses no redo. Of a task that
/// no file names, only what befalls its own stage is in doubt.
bool could_befall(const rules::Rule& rule, const Hop& hop) {
    if (rule.verdict.loses_at == LossStage::capture) {
        return hop.reads_source;
    }
    return rule.verdict.loses_at == LossStage::apply ? hop.writes_target : !hop.task.empty();
}

/// The task's own logs of the kind that the rule reads.
std::vector<const LogFile*> witnesses(const rules::Rule& rule, const TaskLogs& logs) {
    std::vector<const LogFile*> files;
    for (const LogFile& file : logs.files) {
        if (file.is_witness && (needs_a_log(rule) ? is_among(rule.needs, file.format) : is_for(rule, logs.product))) {
            files.push_back(&file);
        }
    }
    return files;
}

Doubt asking_for_logs(std::string reason) {
    return {std::move(reason), {"full-logs"}};
}

/// Between two whole logs counts as inside them: where a file is missing there, coverage has a hole.
bool whole_logs_hold(const std::vector<const LogFile*>& files, Micros time) {
    bool has_earlier = false;
    bool has_later = false;
    bool is_in_excerpt = false;
    for (const LogFile* file : files) {
        // A typed time has no fraction, so the second in which a log begins is its own.
        const bool begins_before = !file->period || file->period->from < time + one_second;
        const bool ends_after = !file->period || file->period->to > time - one_second;
        if (file->is_excerpt) {
            is_in_excerpt = is_in_excerpt || (file->period && begins_before && ends_after);
        } else if (begins_before && ends_after) {
            return true;
        } else {
            (begins_before ? has_earlier : has_later) = true;
        }
    }
    return has_earlier && has_later && !is_in_excerpt;
}

std::optional<Doubt> doubt_from_holes(const rules::Rule& rule, const TaskLogs& logs) {
    // A rule that names no message and no word reads only how a log begins and ends, or minds cuts itself.
    if (logs.coverage == nullptr || (rule.telltales.empty() && rule.kinds.empty())) {
        return std::nullopt;
    }
    for (const Hole& hole : logs.coverage->holes) {
        if (!logs.in_question || bears_from_afar(rule) || !hole.when.start || !hole.when.end ||
            logs.in_question->meets({hole.when.start->local, hole.when.end->local})) {
            return asking_for_logs(fmt::format("Lines are missing after {}:{}, and could hold it.", hole.evidence.file,
                                               hole.evidence.line));
        }
    }
    return std::nullopt;
}

} // namespace

Sight::Sight(Investigation& investigation, const Suspect& suspect, const Coverage& coverage, const RowClock& clock)
    : suspect_(suspect), coverage_(coverage), tasks_(logs_in_question(investigation, suspect, coverage, clock)),
      products_with_whole_files_(
          investigation.db().texts("SELECT DISTINCT product FROM source WHERE status IN ('read', 'partial') "
                                   "AND id NOT IN (SELECT source_id FROM source_excerpt)")),
      unread_(unread_lines(investigation, tasks_)), lost_(lost_parts(investigation.db())) {}

void Sight::judge(const rules::Rule& rule, Check& check) const {
    if (check.outcome != Outcome::ruled_out && check.outcome != Outcome::cannot_tell) {
        return;
    }
    for (const auto condition : {&Sight::only_excerpts, &Sight::unseen_time, &Sight::missing_hop, &Sight::unseen_task,
                                 &Sight::dropped_input, &Sight::unexplained_error}) {
        if (auto doubt = check.outcome == Outcome::ruled_out ? (this->*condition)(rule) : std::nullopt) {
            check.outcome = Outcome::cannot_tell;
            check.reason = std::move(doubt->reason);
            check.requests = std::move(doubt->requests);
        }
    }
    // A line to read is worth more than any other reason.
    if (const UnreadLine* line =
            first_unread(rule, [&](const UnreadLine& unread) { return tells_of(unread.words, rule.telltales); })) {
        check.outcome = Outcome::cannot_tell;
        check.reason = fmt::format("A line that lostrow does not recognise may say so in other words: read {}:{}.",
                                   line->where.file, line->where.line);
    }
}

std::optional<Doubt> Sight::only_excerpts(const rules::Rule& rule) const {
    const bool has_whole_file = std::ranges::any_of(products_with_whole_files_, [&](const std::string& product) {
        return product.empty() ? !rests_on_logs(rule) : is_for(rule, product);
    });
    if (has_whole_file || coverage_.excerpts.empty()) {
        return std::nullopt;
    }
    return asking_for_logs("An excerpt cannot show that it did not happen.");
}

/// Quiet logs prove nothing about a time that they do not cover, and another kind of log is no stand-in for the one
/// that the rule reads.
std::optional<Doubt> Sight::unseen_time(const rules::Rule& rule) const {
    // Configuration needs no log of its own, but today's says nothing of a time that the logs are known to miss.
    const bool is_settled_configuration = rule.verdict.timing == rules::Timing::always &&
                                          (coverage_.status == CoverageStatus::covered || coverage_.tasks.empty());
    if (!suspect_.at || is_settled_configuration || std::ranges::any_of(tasks_, [&](const TaskLogs& logs) {
            return logs.coverage != nullptr && logs.coverage->status == CoverageStatus::covered &&
                   !witnesses(rule, logs).empty();
        })) {
        return std::nullopt;
    }
    if (coverage_.status == CoverageStatus::unknown && suspect_.at->utc && !coverage_.tasks.empty()) {
        return Doubt{"The logs' zone is unknown, so the row's time cannot be placed.", {"zone"}};
    }
    const std::string reason = "The logs do not cover the row's time.";
    return rule.requests.empty() ? asking_for_logs(reason) : Doubt{reason, rule.requests};
}

std::optional<Doubt> Sight::missing_hop(const rules::Rule& rule) const {
    // A survey follows no row, and a case with no log rests on listings, which speak for every task that they name.
    if ((suspect_.table.empty() && suspect_.task.empty()) || tasks_.empty() || !rests_on_logs(rule)) {
        return std::nullopt;
    }
    for (const Hop& hop : coverage_.route.missing) {
        if (is_for(rule, hop.product) && could_befall(rule, hop)) {
            return asking_for_logs(
                fmt::format("The route has {}, whose log is not in the case.", hop.task.empty() ? hop.role : hop.task));
        }
    }
    return std::nullopt;
}

std::optional<Doubt> Sight::unseen_task(const rules::Rule& rule) const {
    const auto has_whole_log_like = [&](const LogFile* excerpt) {
        return std::ranges::any_of(tasks_, [&](const TaskLogs& other) {
            return std::ranges::any_of(other.files, [&](const LogFile& file) {
                return file.is_witness && !file.is_excerpt && file.format == excerpt->format;
            });
        });
    };
    for (const TaskLogs& logs : tasks_) {
        const std::vector<const LogFile*> files = witnesses(rule, logs);
        if (files.empty() || !rests_on_logs(rule)) {
            continue;
        }
        const std::string whose = logs.task.empty() ? files.front()->name : "The log of " + logs.task;
        if (std::ranges::all_of(files, &LogFile::is_excerpt)) {
            // A paste that names no task is most likely from one whose whole log is here.
            if (logs.task.empty() && std::ranges::all_of(files, has_whole_log_like)) {
                continue;
            }
            return asking_for_logs(whose + " is an excerpt, which cannot show that it did not happen.");
        }
        const bool is_placed = suspect_.at && rule.verdict.timing != rules::Timing::always && !logs.task.empty();
        if (is_placed && (logs.coverage == nullptr || logs.coverage->status != CoverageStatus::covered ||
                          !logs.row_time || !whole_logs_hold(files, *logs.row_time))) {
            return asking_for_logs("No whole log of " + logs.task + " covers the row's time.");
        }
        for (const MutedComponent& muted : logs.muted) {
            if (muted.name.empty() || is_among(rule.components, muted.name)) {
                return Doubt{fmt::format("Logging was turned down at {}:{}, so it may not have been logged.",
                                         muted.since.file, muted.since.line)};
            }
        }
        if (std::optional<Doubt> doubt = doubt_from_holes(rule, logs)) {
            return doubt;
        }
    }
    return std::nullopt;
}

/// A whole log of the time in question leaves nothing for a lost file to add about a brief event.
bool Sight::could_have_shown(const LostPart& part, const rules::Rule& rule) const {
    if (part.format.empty()) {
        return !suspect_.at || bears_from_afar(rule);
    }
    if (std::ranges::any_of(part.views, [&](const std::string& view) { return contains(rule.match, view); })) {
        return true;
    }
    if (rule.needs.empty() ? !is_among(rule.products, part.product) : !is_among(rule.needs, part.format)) {
        return false;
    }
    return !part.is_log || std::ranges::any_of(tasks_, [&](const TaskLogs& logs) {
        const auto file = std::ranges::find(logs.files, part.source_id, &LogFile::source_id);
        return file != logs.files.end() &&
               (!logs.in_question || !file->period || bears_from_afar(rule) || file->period->to < logs.in_question->to);
    });
}

std::optional<Doubt> Sight::dropped_input(const rules::Rule& rule) const {
    const auto lost = std::ranges::find_if(lost_, [&](const LostPart& part) { return could_have_shown(part, rule); });
    return lost == lost_.end() ? std::nullopt : std::optional(Doubt{lost->sentence, rule.requests});
}

std::optional<Doubt> Sight::unexplained_error(const rules::Rule& rule) const {
    const UnreadLine* error = first_unread(rule, [&](const UnreadLine& line) {
        return line.is_unexplained_error && is_among(rule.components, line.component);
    });
    if (error == nullptr) {
        return std::nullopt;
    }
    return Doubt{fmt::format("{} logged an error that lostrow cannot explain: read {}:{}.", error->component,
                             error->where.file, error->where.line)};
}

const UnreadLine* Sight::first_unread(const rules::Rule& rule,
                                      const std::function<bool(const UnreadLine&)>& fits) const {
    const auto found = std::ranges::find_if(unread_, [&](const UnreadLine& line) {
        return is_for(rule, line.product) && (line.is_in_question || bears_from_afar(rule)) && fits(line);
    });
    return found == unread_.end() ? nullptr : &*found;
}

} // namespace lostrow::analysis::sight
