#include "cli/report_options.hpp"

#include "cli/archive_member.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/model/text.hpp"
#include "model/paths.hpp"

#include <algorithm>
#include <filesystem>

namespace lostrow::cli {
namespace {

constexpr std::size_t most_inputs_in_command = 400;

/// A file inside an input folder keeps its way from that folder, so that the command still finds it.
std::string name_beside_inputs(const std::string& path, const std::vector<std::string>& inputs) {
    const std::filesystem::path whole = platform::full_path(path);
    for (const std::string& input : inputs) {
        const std::filesystem::path inside = whole.lexically_relative(platform::full_path(input));
        if (!inside.empty() && *inside.begin() != ".." && inside != ".") {
            return (name_without_folder(input) / inside).generic_string();
        }
    }
    return name_without_folder(path);
}

} // namespace

std::string options_as_typed(const Arguments& arguments, const std::vector<Option>& options) {
    std::string line;
    for (const Option& option : options) {
        if (option.name == "threads" || option.name == "stated-by") {
            continue;
        }
        std::vector<std::string> values = arguments.values(option.name);
        for (std::string& value : values) {
            if (option.completes != Completes::nothing) {
                value = is_there(value) ? name_beside_inputs(value, input_paths(arguments))
                                        : name_in_archive(value).value_or(value);
            }
        }
        // Among globs the first match wins, and a key's columns are shown as they were given.
        if (option.completes != Completes::nothing) {
            std::ranges::sort(values);
        }
        for (const std::string& value : values) {
            line += " --" + std::string(option.name) + (option.value.empty() ? "" : " " + output::shell_word(value));
        }
    }
    return line;
}

void refuse_to_overwrite_input(const std::string& path, const link::CaseRequest& request) {
    const auto is_output = [&](const std::string& other) { return platform::is_same_file(path, other); };
    if (is_output(request.case_file) || std::ranges::any_of(request.inputs, is_output, &store::Input::path)) {
        throw Error("the output would overwrite " + path + ", which it is made from", "give -o another name");
    }
}

std::string inputs_as_typed(const Arguments& arguments) {
    std::vector<std::string> names;
    for (const std::string& path : input_paths(arguments)) {
        names.push_back(" " + output::shell_word(name_without_folder(path)));
    }
    std::ranges::sort(names);
    if (names.size() > most_inputs_in_command) {
        return " FILES... # the " + with_commas(std::ssize(names)) + " inputs";
    }
    return join(names, "");
}

analysis::Answer answer_to_pass_on(Invocation& call, Asked& asked) {
    announce_question(call, asked, Destination::passed_on);
    analysis::Answer answer = call.answer(asked.investigation, asked.suspect());
    if (asked.question.is_whole_day) {
        answer.notes.insert(answer.notes.begin(), "Only a date was given for the row's change, so noon stands for it.");
    }
    return answer;
}

Option title_option() {
    return {.name = "title", .value = "TEXT", .help = "The case's name or number. The default is the inputs' names."};
}

Option audience_option() {
    return {.name = "for",
            .value = "READER",
            .help = "Who will read it. The default is customer.",
            .choices = choices_of<output::Audience>()};
}

Option long_form_option() {
    return {.name = "all", .help = "Give the customer every finding, check and request, not one page."};
}

Option reveal_option() {
    return {.name = "reveal", .help = "Show row values instead of masking them. Credentials are never shown."};
}

output::ReportOptions report_options(const Arguments& arguments, output::ReportFormat format) {
    const output::Audience audience = arguments.choice<output::Audience>("for").value_or(output::Audience::customer);
    return {.audience = audience,
            .format = format,
            .disclosure = arguments.has("reveal") ? output::Disclosure::revealed : output::Disclosure::masked,
            .command = "lostrow report -o report." + std::string(name_of(format)) + " --for " +
                       std::string(name_of(audience)) +
                       options_as_typed(arguments, {long_form_option(), reveal_option()}) +
                       options_as_typed(arguments, suspect_options().options) +
                       options_as_typed(arguments, case_options().options),
            .is_long = arguments.has("all")};
}

std::string name_without_folder(const std::string& path) {
    return path == "-" ? path : platform::full_path(path).filename().string();
}

} // namespace lostrow::cli
