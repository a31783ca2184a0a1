#include "lostrow/output/json.hpp"

#include "lostrow/output/trace.hpp"
#include "output/comparison_text.hpp"
#include "output/route_text.hpp"
#include "output/status_text.hpp"

namespace lostrow::output {
namespace {

template <class Enum>
std::string name_json(const std::optional<Enum>& value) {
    return value ? json_string(name_of(*value)) : "null";
}

std::string utc_json(const std::optional<Moment>& time) {
    return time && time->utc ? json_string(format_utc(*time->utc, time->digits)) : "null";
}

Attributes& add_interval(Attributes& object, const Interval& when) {
    return object.json("start", time_json(when.start))
        .json("end", time_json(when.end))
        .json("start_utc", utc_json(when.start))
        .json("end_utc", utc_json(when.end));
}

Attributes episode_json(const Interval& when) {
    Attributes object;
    return add_interval(object, when).flag("ongoing", when.ongoing);
}

Attributes hole_json(const analysis::Hole& hole) {
    Attributes object;
    return add_interval(object, hole.when)
        .text("reason", hole.reason)
        .json("evidence", json_list(std::array{hole.evidence}, evidence_json));
}

Attributes task_json(const analysis::TaskCoverage& task) {
    Attributes object;
    object.json("task", json_or_null(task.task))
        .json("product", json_or_null(task.product))
        .json("product_name", json_or_null(task.product_name))
        .json("version", json_or_null(task.version))
        .json("source_type", json_or_null(task.source_type))
        .json("target_type", json_or_null(task.target_type))
        .json("apply_mode", json_or_null(task.apply_mode))
        .json("status", name_json(task.status));
    return add_interval(object, task.period)
        .json("utc_offset", task.utc_offset ? std::to_string(*task.utc_offset) : "null")
        .json("zone_basis", json_or_null(task.zone_basis))
        .json("holes", json_list(task.holes, hole_json));
}

Attributes coverage_json(const analysis::Coverage& coverage) {
    const Attributes files = Attributes()
                                 .number("read", coverage.files_read)
                                 .number("partial", coverage.files_partial)
                                 .number("duplicate", coverage.files_duplicate)
                                 .number("skipped", coverage.files_skipped)
                                 .number("failed", coverage.files_failed);
    return Attributes()
        .json("status", name_json(coverage.status))
        .json("reason", json_or_null(coverage.reason))
        .json("phase", json_or_null(coverage.phase))
        .json("files", files.to_json())
        .json("excerpts", json_list(coverage.excerpts,
                                    [](const analysis::PartialLog& log) {
                                        return Attributes().text("file", log.file).text("reason", log.reason);
                                    }))
        .json("unread", json_list(coverage.unread,
                                  [](const analysis::UnreadInput& input) {
                                      return Attributes()
                                          .text("file", input.file)
                                          .json("line", input.line > 0 ? std::to_string(input.line) : "null")
                                          .text("reason", input.reason)
                                          .json("remedy", json_or_null(input.remedy));
                                  }))
        .json("tasks", json_list(coverage.tasks, task_json));
}

Attributes suspect_json(const analysis::Suspect& suspect) {
    return Attributes()
        .json("at", time_json(suspect.at))
        .json("at_utc", utc_json(suspect.at))
        .number("window_seconds", suspect.window / one_second)
        .json("table", json_or_null(suspect.table))
        .json("key", to_json(suspect.key))
        .json("op", name_json(suspect.op))
        .number("rows", std::ssize(suspect.rows))
        .json("task", json_or_null(suspect.task));
}

Attributes check_json(const Check& check) {
    return Attributes()
        .text("rule", check.rule)
        .text("title", check.title)
        .text("outcome", name_of(check.outcome))
        .text("reason", check.reason)
        .json("requests", json_array(check.requests));
}

Attributes unknown_json(const analysis::UnknownMessage& message) {
    return Attributes()
        .json("task", json_or_null(message.task))
        .text("severity", message.severity)
        .json("time", time_json(message.time))
        .text("text", message.text)
        .number("count_near", message.count_near)
        .number("count_in_case", message.count_in_case)
        .json("evidence", json_list(std::array{message.evidence}, evidence_json));
}

std::string seconds_json(const std::optional<Micros>& length) {
    return length ? std::to_string(*length / one_second) : "null";
}

Attributes row_time_json(const analysis::RowTime& time) {
    return Attributes()
        .json("task", json_or_null(time.task))
        .json("committed", time_json(time.committed))
        .json("applied", time_json(time.applied))
        .json("earliest", time_json(time.earliest))
        .json("latest", time_json(time.latest))
        .json("lag_seconds", seconds_json(time.lag))
        .flag("pending", time.is_pending)
        .text("summary", time.summary)
        .json("evidence", json_list(time.evidence, evidence_json));
}

Attributes repair_json(const analysis::Repair& repair) {
    return Attributes()
        .json("finding", json_or_null(repair.finding))
        .text("scope", repair.scope)
        .json("committed", repair.committed.start ? episode_json(repair.committed).to_json() : "null")
        .json("first_key", repair.first_key.empty() ? "null" : to_json(repair.first_key))
        .json("last_key", repair.last_key.empty() ? "null" : to_json(repair.last_key))
        .text("save_first", repair.save_first)
        .json("steps", json_array(repair.steps))
        .text("verify", repair.verify);
}

/// The length of the JSON string that `json` starts with.
std::size_t string_length(std::string_view json) {
    std::size_t end = 1;
    while (end < json.size() && json[end] != '"') {
        end += json[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, json.size());
}

} // namespace

std::string json_or_null(std::string_view text) {
    return text.empty() ? "null" : json_string(text);
}

std::string time_json(const std::optional<Moment>& time) {
    return time ? json_string(format_time(time->local, time->digits)) : "null";
}

Attributes evidence_json(const Evidence& evidence) {
    return Attributes().text("file", evidence.file).number(evidence.is_offset ? "offset" : "line", evidence.line);
}

Attributes request_json(const analysis::Request& request) {
    return Attributes()
        .text("id", request.id)
        .text("text", request.text)
        .json("reason", json_or_null(request.reason))
        .json("command", json_or_null(request.command))
        .flag("key", request.is_key);
}

Attributes finding_json(const Finding& finding) {
    Attributes object;
    object.text("id", finding.id)
        .text("rule", finding.rule)
        .json("variant", json_or_null(finding.variant))
        .text("title", finding.title)
        .text("effect", name_of(finding.effect))
        .text("certainty", name_of(finding.certainty))
        .json("relation", name_json(finding.relation))
        .json("cause", json_or_null(finding.cause))
        .json("product", json_or_null(finding.product))
        .json("task", json_or_null(finding.task))
        .json("table", json_or_null(finding.table));
    add_interval(object, finding.when).flag("ongoing", finding.when.ongoing).number("count", finding.count);
    if (finding.rows_during) {
        object.number("rows_during", *finding.rows_during);
    }
    return object.text("summary", finding.summary)
        .json("relation_note", json_or_null(finding.relation_note))
        .json("frequency_note", json_or_null(finding.frequency_note))
        .text("mechanism", finding.mechanism)
        .json("values", finding.values.to_json())
        .json("against", json_array(finding.against))
        .json("next_steps", json_array(finding.next_steps))
        .json("avoid", json_array(finding.avoid))
        .flag("recalled", finding.recalled)
        .json("dismissed", json_or_null(finding.dismissed_because))
        .json("confirmed", json_or_null(finding.confirmed_because))
        .json("lag_seconds", seconds_json(finding.lag))
        .json("skipped", finding.skipped.start ? episode_json(finding.skipped).to_json() : "null")
        .json("repaired", time_json(finding.repaired))
        .json("follows_from", json_or_null(finding.follows_from))
        .json("episodes", json_list(finding.episodes, episode_json))
        .json("evidence", json_list(finding.evidence, evidence_json));
}

Attributes answer_json(const analysis::Answer& answer) {
    Attributes object;
    object.number("schema", answer_schema)
        .json("suspect", suspect_json(answer.suspect).to_json())
        .json("coverage", coverage_json(answer.coverage).to_json())
        .json("findings", json_list(answer.findings, finding_json))
        .json("checks", json_list(answer.checks, check_json))
        .json("unknown_messages", json_list(answer.unknown, unknown_json))
        .json("notes", json_array(answer.notes))
        .json("requests", json_list(answer.requests, request_json))
        .text("next_step", answer.next_step)
        .json("trace", answer.trace ? trace_json(*answer.trace).to_json() : "null")
        .json("row_time", answer.row_time ? row_time_json(*answer.row_time).to_json() : "null")
        .json("comparison", answer.suspect.comparison ? comparison_json(*answer.suspect.comparison).to_json() : "null")
        .json("story", json_array(answer.story))
        .json("rows_unexplained", answer.rows_unexplained ? std::to_string(*answer.rows_unexplained) : "null")
        .json("clusters", json_list(answer.clusters, cluster_json))
        .json("route", route_json(answer.coverage.route))
        .json("route_details", route_details_json(answer.coverage.route).to_json())
        .json("down", json_list(answer.down, outage_json))
        .json("repair", answer.repair ? repair_json(*answer.repair).to_json() : "null");
    return object;
}

std::string json_document(std::string_view json) {
    std::string out;
    std::size_t depth = 0;
    const auto new_line = [&] { out.append("\n").append(2 * depth, ' '); };
    while (!json.empty()) {
        const char c = json.front();
        const bool is_empty = json.starts_with("[]") || json.starts_with("{}");
        const std::size_t length = c == '"' ? string_length(json) : (is_empty ? 2 : 1);
        if ((c == '}' || c == ']') && depth > 0) {
            --depth;
            new_line();
        }
        out.append(json.substr(0, length)).append(c == ':' ? " " : "");
        if (c == ',' || ((c == '{' || c == '[') && !is_empty)) {
            depth += c == ',' ? 0 : 1;
            new_line();
        }
        json.remove_prefix(length);
    }
    return terminal_safe_json(out) + "\n";
}

} // namespace lostrow::output
