#pragma once

#include "cli/command.hpp"
#include "lostrow/output/terminal.hpp"

#include <array>

/// What is made from the option table for people and for shells.
namespace lostrow::cli {

inline constexpr std::string_view tagline = "find out from replication logs why rows are missing";
inline constexpr std::string_view introduction =
    "lostrow reads the logs of Qlik Replicate, AWS DMS, Oracle GoldenGate, Dbvisit Replicate and OpenEdge CDC into one "
    "timeline. It says what happened around a missing row, what it ruled out, and what it could not check.";
inline constexpr std::string_view about_inputs =
    "An INPUT is a file, a folder, an archive, or - for standard input. Inputs alone go to a temporary case. With "
    "--case FILE they are added to that file, which later commands can use without them.";

struct Definition {
    std::string_view term;
    std::string_view meaning;
};
inline constexpr std::array<Definition, 4> exit_statuses = {{
    {"0", "Answered, whatever was found."},
    {"1", "A finding that harms rows is at least as certain as --fail-on."},
    {"2", "A usage error, no readable input, a refused query, a failed rule test, or a case or output that could not "
          "be opened or written."},
    {"3", "Answered, but an input or a batch entry could not be read in full."},
}};

/// `-o, --output FILE`.
std::string option_synopsis(const Option& option);
/// Its help, with its choices and whether it repeats.
std::string option_meaning(const Option& option);
/// `lostrow sql QUERY [INPUT...] [OPTION...]`.
std::string usage_line(const Command& command);

std::string overview_text(const output::Style& style);
std::string help_text(const Command& command, const output::Style& style);
std::string man_page();

std::string bash_completions();
std::string zsh_completions();
std::string fish_completions();
std::string powershell_completions();

} // namespace lostrow::cli
