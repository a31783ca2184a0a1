#pragma once

#include "analysis/casework/question.hpp"
#include "cli/invocation.hpp"

#include <future>

namespace lostrow::cli {

/// An open case, and the question to put to it.
struct Asked {
    analysis::Investigation investigation;
    analysis::Question question;
    bool is_remembered = false; ///< None was typed, so it is the one that the case keeps.
    std::future<void> preloading;

    const analysis::Suspect& suspect() const { return question.suspect; }
};

/// `--window` names no row, so alone it only widens the question that the case keeps.
bool types_a_question(const Arguments& arguments);

/// Reads `suspect_options`, and then opens the case. With `--remember`, the case keeps the question.
Asked ask_case(Invocation& call, link::CaseRequest request);

/// Says which remembered question is being answered, if one is. For text that is read on the spot, it is the first
/// line of the result. Text that is passed on, and every other format, get it on standard error.
enum class Destination : std::uint8_t { screen, passed_on };
void announce_question(Invocation& call, const Asked& asked, Destination destination);

} // namespace lostrow::cli
