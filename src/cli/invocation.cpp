#include "cli/invocation.hpp"

#include "cli/shared_options.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/output/messages.hpp"
#include "lostrow/output/progress.hpp"
#include "model/platform.hpp"

#include <fmt/core.h>

namespace lostrow::cli {
namespace {

output::Style chosen_style(std::FILE* stream, const Arguments& arguments) {
    output::Style style = output::style_of(stream);
    style.color = arguments.value("color") == "always" || (style.color && arguments.value("color") != "never");
    return style;
}

} // namespace

Invocation::Invocation(Arguments typed)
    : arguments(std::move(typed)), style(chosen_style(stdout, arguments)),
      error_style_(chosen_style(stderr, arguments)) {}

output::RowFormat Invocation::format() const {
    return arguments.choice<output::RowFormat>("format").value_or(output::RowFormat::text);
}

std::unique_ptr<output::RowWriter> Invocation::rows(const std::vector<std::string>& columns) {
    return output::make_row_writer(out, format(), style, columns);
}

std::int64_t Invocation::print_rows(store::Statement query) {
    return output::write_rows(query, out, format(), style);
}

analysis::Investigation Invocation::open_case() {
    return open_case(case_request(arguments));
}

analysis::Investigation Invocation::open_case(link::CaseRequest request) {
    constexpr std::size_t most_warnings = 20;
    output::ProgressBar bar("Reading", output::ProgressBar::Unit::bytes);
    request.options.progress = [&](std::int64_t done, std::int64_t total) { bar.update(done, total); };
    analysis::Investigation investigation(request);
    bar.erase();

    const std::vector<Problem>& unread = investigation.ingested().unread;
    for (std::size_t i = 0; i < std::min(unread.size(), most_warnings); ++i) {
        set_status(ExitStatus::incomplete);
        warn(unread[i]);
    }
    if (unread.size() > most_warnings) {
        note(fmt::format("...and {} more; lostrow sources lists them all.", unread.size() - most_warnings));
    }
    return investigation;
}

analysis::Answer Invocation::answer(analysis::Investigation& investigation, const analysis::Suspect& suspect) {
    analysis::Answer answer = analysis::why(investigation, suspect);
    for (const Problem& problem : answer.failed_rules) {
        set_status(ExitStatus::incomplete);
        warn(problem);
    }
    return answer;
}

void Invocation::note(std::string_view text) {
    out.flush();
    platform::write_text(stderr, output::terminal_safe(text, "\t\n") + "\n");
}

void Invocation::warn(const Problem& problem) {
    out.flush();
    platform::write_text(stderr, output::problem_text("warning", problem, error_style_));
}

void Invocation::set_status(ExitStatus status) {
    if (status != ExitStatus::answered && (status != ExitStatus::incomplete || status_ == ExitStatus::answered)) {
        status_ = status;
    }
}

} // namespace lostrow::cli
