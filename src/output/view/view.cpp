#include "output/view/view.hpp"

#include "analysis/explore/events.hpp"
#include "lostrow/input/credentials.hpp"
#include "lostrow/model/text.hpp"
#include "output/answer_parts.hpp"
#include "output/report/verdict.hpp"
#include "output/route_text.hpp"
#include "output/status_text.hpp"
#include "output/view/content.hpp"
#include "output/view/html.hpp"

namespace lostrow::output::view {
namespace {

constexpr std::size_t largest_page = 9'900'000;
constexpr std::size_t most_events = 120'000;
constexpr std::int64_t most_stated_markers = 50;
constexpr std::size_t longest_note = 2000;

/// What `why` says before its findings.
std::vector<std::string> opening_sentences(const analysis::Answer& answer) {
    std::vector<std::string> lines = coverage_sentences(answer);
    if (const std::string route = route_words(answer); !route.empty()) {
        lines.push_back("Route: " + route);
    }
    if (!answer.coverage.excerpts.empty()) {
        lines.push_back(excerpts_text(answer.coverage.excerpts));
    }
    if (!answer.coverage.unread.empty()) {
        lines.push_back("Inputs with problems: " + unread_files_text(answer.coverage.unread) + ".");
    }
    std::ranges::move(outage_lines(answer.down, 3), std::back_inserter(lines));
    std::ranges::copy(answer.notes, std::back_inserter(lines));
    std::erase(lines, "");
    for (std::string& line : lines) {
        line = shorten(line, longest_note);
    }
    return lines;
}

Json checks_json(const analysis::Answer& answer, Outcome outcome) {
    Json list = Json::array();
    for (const Check& check : answer.checks) {
        if (check.outcome == outcome) {
            list.push_back({{"label", shorten(check.title, longest_note)},
                            {"lines", Json::array({shorten(check.reason, longest_note)})}});
        }
    }
    return list;
}

Json markers_json(const Scene& scene) {
    const analysis::Answer& answer = scene.material.answer;
    Json markers = Json::array();
    const auto mark = [&](const std::optional<Moment>& time, std::string_view label) {
        if (const std::optional<Micros> at = time ? scene.axis.place_typed(*time) : std::nullopt) {
            markers.push_back({{"time", page_time(at)}, {"label", shorten(label, 60)}});
        }
    };
    mark(answer.suspect.at, "Row changed");
    if (answer.suspect.at && answer.row_time && answer.row_time->lag >= one_minute) {
        mark(answer.row_time->applied, "Row due at the target");
    }
    for (const explore::StatedEvent& stated : explore::stated_events(scene.material.db, most_stated_markers)) {
        mark(stated.time, "Stated: " + input::mask_credentials(stated.words));
    }
    return markers;
}

Json missing_rows_json(const Scene& scene) {
    std::vector<Micros> times;
    for (const analysis::MissingRow& row : scene.material.answer.suspect.rows) {
        if (const std::optional<Micros> at = scene.axis.place_typed(row.time)) {
            times.push_back(page_time(at));
        }
    }
    std::ranges::sort(times);
    return times;
}

Json files_json(const Scene& scene) {
    const analysis::FileNames names(scene.material.db);
    Json files = Json::array();
    for (const std::string_view file : scene.files.texts()) {
        const std::string name = terminal_safe(names.shortest(file), "");
        files.push_back({{"name", name}, {"shellWord", shell_word(name)}});
    }
    return files;
}

Json content_of(Scene& scene, const ViewOptions& options, std::size_t budget) {
    const report::Material& material = scene.material;
    const analysis::Answer& answer = material.answer;
    Json content = {{"title", report::report_title(material)},
                    {"caseName", material.options.case_name},
                    {"isMasked", options.disclosure == Disclosure::masked},
                    {"masking", report::masking_note(material, "page")},
                    {"verdict", report::three_sentences(answer)},
                    {"opening", opening_sentences(answer)},
                    {"nextStep", shorten(answer.next_step, longest_note)},
                    {"ruledOut", checks_json(answer, Outcome::ruled_out)},
                    {"cannotTell", checks_json(answer, Outcome::cannot_tell)},
                    {"caseWords", terminal_safe(options.case_words, "")},
                    {"questionWords", terminal_safe(options.question_words, "")},
                    {"clock", Json::array()},
                    {"markers", markers_json(scene)},
                    {"missingRows", missing_rows_json(scene)}};
    for (const explore::ClockChange& change : scene.axis.clock_changes()) {
        content["clock"].push_back({{"from", page_time(change.from)}, {"offset", change.offset_minutes}});
    }
    content["findings"] = findings_json(scene, budget);
    content["events"] = events_json(scene, budget);
    content["lanes"] = lanes_json(scene, budget);
    content["files"] = files_json(scene);
    content["leftOut"] = scene.left_out;
    return content;
}

} // namespace

Page make_view(analysis::Investigation& investigation, analysis::Answer answer, const ViewOptions& options) {
    report::Material material(
        investigation, std::move(answer),
        {.audience = Audience::engineering, .disclosure = options.disclosure, .case_name = options.case_name});
    const explore::Axis axis(material.db, material.answer);
    const explore::Lanes lanes = explore::lanes_of(material.db, material.answer, axis);
    for (std::size_t budget = most_events; budget > 0;) {
        Scene scene{material, axis, lanes};
        const std::string content =
            content_of(scene, options, budget).dump(-1, ' ', false, Json::error_handler_t::replace);
        std::string html = page_html(report::report_title(material) + " · " + material.options.case_name, content);
        if (html.size() <= largest_page) {
            return {std::move(html), std::move(scene.left_out)};
        }
        // Aimed a little low, so that the next try is almost always the last.
        budget = budget * largest_page / html.size() * 4 / 5;
    }
    throw Error("the page would be over 10 MB even with no events", "pass fewer inputs, or use lostrow report");
}

} // namespace lostrow::output::view
