#include "lostrow/model/text.hpp"
#include "output/answer_parts.hpp"
#include "output/report/words.hpp"
#include "output/route_text.hpp"
#include "output/status_text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <functional>
#include <span>

namespace lostrow::output {
namespace {

using analysis::Coverage;
using analysis::CoverageStatus;
using analysis::TaskCoverage;

constexpr std::size_t to_the_minute = 16;

/// `2025-03-07 22:10 to 03-17 06:40`: the end leaves out what it shares with the start.
std::string period_text(const Moment& start, const Moment& end) {
    constexpr std::size_t after_year = 5;
    constexpr std::size_t after_date = 11;
    const std::size_t length = std::abs(end.local - start.local) < 10 * one_minute ? std::string::npos : to_the_minute;
    const std::string from = format_readable(start.local).substr(0, length);
    const std::string to = format_readable(end.local).substr(0, length);
    const auto shares = [&](std::size_t prefix) { return from.starts_with(to.substr(0, prefix)); };
    return from == to ? from
                      : from + " to " +
                            to.substr(shares(after_date)   ? after_date
                                      : shares(after_year) ? after_year
                                                           : 0);
}

std::string route_text(const TaskCoverage& task) {
    if (task.target_type.empty()) {
        return task.source_type.empty() ? "" : "from " + task.source_type;
    }
    return (task.source_type.empty() ? "to " : task.source_type + " -> ") + task.target_type;
}

std::string one_task_text(const TaskCoverage& task) {

    const bool names_apply = task.apply_mode.empty() || contains(lower(task.apply_mode), "apply");
    return joined_parts({task.product_name.empty() ? task.product : task.product_name,
                         task.task.empty() ? "" : "task " + task.task, route_text(task),
                         names_apply ? task.apply_mode : task.apply_mode + " apply"},
                        ", ");
}

template <class Field>
std::vector<std::string> distinct_of(const std::vector<TaskCoverage>& tasks, Field field) {
    std::vector<std::string> all;
    for (const TaskCoverage& task : tasks) {
        if (std::string value = std::invoke(field, task); !value.empty()) {
            all.push_back(std::move(value));
        }
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

std::string tasks_text(const std::vector<TaskCoverage>& tasks) {
    constexpr std::size_t most_named = 4;
    const std::vector<std::string> named = distinct_of(tasks, &TaskCoverage::product_name);
    std::vector<std::string> products = named;
    // A fragment's "this product or that" adds nothing beside a log that says which.
    std::erase_if(products, [&](const std::string& vague) {
        return std::ranges::any_of(named,
                                   [&](const std::string& name) { return name != vague && contains(vague, name); });
    });
    const std::vector<std::string> names = distinct_of(tasks, &TaskCoverage::task);
    if (!tasks.empty() && names.size() <= 1 && products.size() <= 1) {
        return one_task_text(*std::ranges::max_element(tasks, {}, [](const TaskCoverage& task) {
            return std::pair(!task.task.empty(), one_task_text(task).size());
        }));
    }
    const std::string listed = (names.size() == 1 ? "task " : "tasks ") + join(names, ", ");
    return joined_parts({join(products, " and "), names.size() > most_named ? counted(std::ssize(names), "task")
                                                                            : (names.empty() ? "" : listed)},
                        ", ");
}

std::string files_text(const Coverage& coverage) {
    const auto some = [](std::int64_t count, std::string_view what) {
        return count == 0 ? "" : fmt::format("{} {}", with_commas(count), what);
    };
    const std::string partial = some(coverage.files_partial, "only in part");
    return joined_parts({counted(coverage.files_read, "file") + " read" + (partial.empty() ? "" : " (" + partial + ")"),
                         some(coverage.files_duplicate, coverage.files_duplicate == 1 ? "duplicate" : "duplicates"),
                         some(coverage.files_skipped, "skipped"), some(coverage.files_failed, "unreadable")},
                        ", ") +
           ".";
}

std::string zone_text(const std::vector<TaskCoverage>& tasks) {
    constexpr std::string_view unknown = "zone unknown";
    const std::vector<std::string> offsets = distinct_of(tasks, [&](const TaskCoverage& task) {
        return !task.period.start ? "" : (task.utc_offset ? format_offset(*task.utc_offset) : std::string(unknown));
    });
    if (offsets.size() != 1) {
        return "each file's own clock: " + (offsets.size() <= 3 ? join(offsets, ", ") : "several zones");
    }
    const std::vector<std::string> bases = distinct_of(tasks, &TaskCoverage::zone_basis);
    return joined_parts({offsets.front(), bases.size() == 1 ? bases.front() : ""}, ", ");
}

std::string span_text(const std::vector<TaskCoverage>& tasks) {
    Interval all;
    std::int64_t holes = 0;
    for (const TaskCoverage& task : tasks) {
        holes += std::ssize(task.holes);
        if (const std::optional<Moment>& start = task.period.start) {
            const Moment end = task.period.end.value_or(*start);
            all.start = all.start && elapsed(*all.start, *start) >= 0 ? all.start : start;
            all.end = all.end && elapsed(end, *all.end) >= 0 ? all.end : end;
        }
    }
    if (!all.start) {
        return "No log with times was read.";
    }
    return fmt::format("Logs cover {} ({}){}.", period_text(*all.start, *all.end), zone_text(tasks),
                       holes == 0 ? "" : ", with " + counted(holes, "hole"));
}

std::string suspect_time_text(const analysis::Answer& answer) {
    constexpr std::size_t after_date = 11;
    const Coverage& coverage = answer.coverage;
    if (coverage.status != CoverageStatus::covered || !answer.suspect.at) {
        return coverage.reason;
    }
    const Moment& at = *answer.suspect.at;
    std::string time =
        format_readable(at.local).substr(0, at.local % one_minute == 0 ? to_the_minute : std::string::npos);
    time.erase(0, after_date);
    if (at.utc) {
        time += " " + format_offset(static_cast<int>((at.local - *at.utc) / one_minute));
    }
    return fmt::format("{} is covered{}{}.", time, coverage.phase.empty() ? "" : ": ", coverage.phase);
}

std::string task_details(const TaskCoverage& task, const Style& style) {
    std::string text = hanging("  ", one_task_text(task) + ". " + span_text({task}), style);
    for (const analysis::Hole& hole : task.holes) {
        const std::string when =
            hole.when.start && hole.when.end ? " " + period_text(*hole.when.start, *hole.when.end) : "";
        text += hanging("    ", fmt::format("Hole{}: {}", when, hole.reason), style);
    }
    return text;
}

std::vector<std::string> unread_sentences(const std::vector<analysis::UnreadInput>& unread, std::size_t most) {
    std::vector<std::string> sentences;
    for (const analysis::UnreadInput& one : std::span(unread).first(std::min(most, unread.size()))) {
        const std::string more = one.problems > 1 ? " (and " + counted(one.problems - 1, "more problem") + ")" : "";
        sentences.push_back(fmt::format("{}{}: {}{}.{}", one.file, one.line > 0 ? ":" + std::to_string(one.line) : "",
                                        one.reason, more,
                                        one.remedy.empty() ? "" : " " + report::capitalized(one.remedy) + "."));
    }
    if (unread.size() > most) {
        sentences.back() +=
            fmt::format(" --all lists {}.", counted(std::ssize(unread) - std::ssize(sentences), "more file"));
    }
    return sentences;
}

} // namespace

std::string unread_files_text(const std::vector<analysis::UnreadInput>& unread) {
    constexpr std::size_t most_named = 5;
    std::vector<std::string> names;
    for (const analysis::UnreadInput& one : std::span(unread).first(std::min(most_named, unread.size()))) {
        names.push_back(one.file);
    }
    return join(names, ", ") +
           (unread.size() > most_named ? fmt::format(", and {} more", unread.size() - most_named) : "");
}

std::string excerpts_text(const std::vector<analysis::PartialLog>& excerpts) {
    const analysis::PartialLog& first = excerpts.front();
    const std::string name = first.file == "-" ? "The input" : first.file.substr(first.file.rfind('/') + 1);
    return excerpts.size() == 1 ? fmt::format("{} is an excerpt, and rules nothing out: {}.", name, first.reason)
                                : fmt::format("{} logs are excerpts, and rule nothing out. One is {}: {}.",
                                              excerpts.size(), name, first.reason);
}

std::vector<std::string> coverage_sentences(const analysis::Answer& answer) {
    const std::vector<TaskCoverage>& tasks = answer.coverage.tasks;
    return {joined_parts({tasks_text(tasks), files_text(answer.coverage)}, ". "),
            joined_parts({span_text(tasks), suspect_time_text(answer)}, " ")};
}

std::string coverage_lines(const analysis::Answer& answer, const Style& style, Detail detail) {
    const std::vector<TaskCoverage>& tasks = answer.coverage.tasks;
    std::string text;
    for (const std::string& sentence : coverage_sentences(answer)) {
        text += hanging("", sentence, style);
    }
    if (const std::string route = route_words(answer); !route.empty()) {
        text += hanging("Route: ", route, style);
    }
    constexpr std::size_t most_unread = 2;
    for (const std::string& sentence :
         unread_sentences(answer.coverage.unread, detail == Detail::everything ? std::string::npos : most_unread)) {
        text += hanging("Input: ", sentence, style);
    }
    if (!answer.coverage.excerpts.empty()) {
        text += hanging("",
                        excerpts_text(answer.coverage.excerpts) + " Ask for the whole " +
                            (answer.coverage.excerpts.size() == 1 ? "file." : "files."),
                        style);
    }
    for (const TaskCoverage& task : tasks) {
        if (detail == Detail::everything && (tasks.size() > 1 || !task.holes.empty())) {
            text += task_details(task, style);
        }
    }
    return text + outage_text(answer.down, style, detail);
}

} // namespace lostrow::output
