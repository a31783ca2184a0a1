#include "cli/help.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/output/messages.hpp"
#include "model/paths.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lostrow::cli {
namespace {

/// `lostrow pkg.zip` is `lostrow why pkg.zip`.
bool implies_survey(const std::string& word) {
    return word.starts_with('-') || word.find_first_of("./\\") != std::string::npos || names_files(word);
}

/// Where the command's name is, after any options that were typed before it: `lostrow --case c.db sources`.
std::size_t first_operand_index(const std::vector<std::string>& words) {
    const std::vector<Option> options = options_of(*find_command("why"));
    std::size_t index = 0;
    while (index < words.size() && words[index].starts_with("--") && words[index] != "--") {
        const auto option = std::ranges::find(options, words[index].substr(2), &Option::name);
        index += option != options.end() && !option->value.empty() ? 2 : 1;
    }
    return index;
}

/// Removes the command's name from `words`.
const Command& take_command(std::vector<std::string>& words) {
    const std::size_t index = first_operand_index(words);
    if (const Command* named = index < words.size() ? find_command(words[index]) : nullptr) {
        words.erase(words.begin() + static_cast<std::ptrdiff_t>(index));
        return *named;
    }
    if (implies_survey(words.front())) {
        return *find_command("why");
    }
    throw Error(fmt::format("'{}' is neither a command nor a file", words.front()),
                suggestion(words.front(), command_names(), "see: lostrow help"));
}

ExitStatus dispatch(std::vector<std::string> words) {
    if (words.empty()) {
        platform::write_text(stderr, overview_text(output::style_of(stderr)));
        return ExitStatus::failed;
    }
    if (words.front() == "--help" || words.front() == "-h") {
        words.front() = "help";
    } else if (words.front() == "--version" || words.front() == "-V") {
        words.front() = "version";
    }
    const Command& command = take_command(words);
    Invocation call(Arguments(command, words));
    try {
        if (call.arguments.has("help")) {
            call.out.write(help_text(command, call.style));
        } else {
            command.run(call);
        }
        call.out.flush();
    } catch (const output::PipeClosed&) {
        return call.status();
    }
    return call.status();
}

ExitStatus report_failure(const Problem& problem) {
    std::fflush(stdout);
    platform::write_text(stderr, output::problem_text("error", problem, output::style_of(stderr)));
    return ExitStatus::failed;
}

ExitStatus run_program(const std::vector<std::string>& words) {
    try {
        output::survive_failed_writes();
        return dispatch(words);
    } catch (const Error& error) {
        return report_failure(error.problem());
    } catch (const std::bad_alloc&) {
        return report_failure({"out of memory", "try again with --threads 1, or with fewer inputs at a time"});
    } catch (const std::exception& error) {
        return report_failure({error.what(), "this is a fault in lostrow; please report it with the command you ran"});
    }
}

/// Files that are dropped on the program open as a page. Whatever else there is to read stays on the screen.
ExitStatus run_in_own_window(std::vector<std::string> dropped) {
    ExitStatus status = ExitStatus::failed;
    bool is_shown = false;
    if (dropped.empty()) {
        platform::write_text(
            stderr, "Drop a package on lostrow to look at it in a browser. For the rest, run it in a terminal.\n");
    } else {
        std::error_code unset;
        const platform::Path page = std::filesystem::temp_directory_path(unset) /
                                    ("lostrow-" + platform::full_path(dropped.front()).filename().string() + ".html");
        platform::remove_file(page); // It may be of another customer's package.
        platform::open_to_write(page, platform::Writing::new_private_file);
        dropped.insert(dropped.begin(), {"view", "-o", page.string(), "--"});
        status = run_program(dropped);
        if (status == ExitStatus::failed) {
            platform::remove_file(page);
        }
        is_shown = status != ExitStatus::failed && platform::open_on_desktop(page);
    }
    if (!is_shown || status != ExitStatus::answered) {
        platform::write_text(stderr, "Press Enter to close this window.\n");
        std::getchar();
    }
    return status;
}

} // namespace
} // namespace lostrow::cli

int main(int argc, char** argv) {
    using namespace lostrow;
    const std::vector<std::string> words = platform::start_process(argc, argv);
    // A desktop gives whole paths.
    const auto is_dropped = [](const std::string& word) { return is_there(word) && platform::full_path(word) == word; };
    const bool is_a_drop = platform::has_own_window() && std::ranges::all_of(words, is_dropped);
    return static_cast<int>(is_a_drop ? cli::run_in_own_window(words) : cli::run_program(words));
}
