#include "cli/arguments.hpp"

#include "cli/shared_options.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/text.hpp"
#include "model/paths.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/core.h>

namespace lostrow::cli {
namespace {

namespace po = boost::program_options;

std::string help_pointer(const Command& command) {
    return fmt::format("see: lostrow help {}", command.name);
}

/// A negative number, and a query that opens with a comment, begin with a dash and are no options.
std::vector<po::option> dashed_operand(std::vector<std::string>& words) {
    const std::string word = words.front();
    const bool is_number = word.size() > 1 && word[0] == '-' && (is_digit(word[1]) || word[1] == '.');
    const bool is_sentence = word.starts_with('-') && word.find_first_of(" \n") < word.find('=');
    if (!is_number && !is_sentence) {
        return {};
    }
    words.erase(words.begin());
    po::option operand;
    operand.value = operand.original_tokens = {word};
    return {operand};
}

Error unknown_option(const Command& command, const std::string& word) {
    const std::string typed = word.substr(0, word.find('='));
    const std::string dashed = typed.starts_with("--") ? typed : "-" + typed;
    std::vector<std::string> names;
    for (const Option& option : options_of(command)) {
        names.push_back(fmt::format("--{}", option.name));
    }
    const bool is_letter = typed.size() == 2 && typed[1] != '-';
    const auto is_typed = [&](const Option& one) {
        return is_letter ? one.letter == typed[1] : one.name == dashed.substr(2);
    };
    std::vector<std::string> others;
    for (const Command& other : all_commands()) {
        if (std::ranges::any_of(options_of(other), is_typed)) {
            others.emplace_back(other.name);
        }
    }
    const bool belongs_elsewhere = !others.empty() && std::ranges::find(names, dashed) == names.end();
    return {fmt::format("{} has no option {}", command.name, typed),
            belongs_elsewhere ? fmt::format("{} belongs to: {}", is_letter ? typed : dashed, join(others, ", "))
                              : suggestion(dashed, names, help_pointer(command))};
}

std::vector<po::option> tokenize(const Command& command, const std::vector<Option>& options,
                                 const std::vector<std::string>& words) {
    po::options_description known;
    for (const Option& option : options) {
        const std::string names =
            std::string(option.name) + (option.letter == 0 ? "" : std::string{',', option.letter});
        if (option.value.empty()) {
            known.add_options()(names.c_str(), "");
        } else {
            known.add_options()(names.c_str(), po::value<std::string>());
        }
    }
    try {
        // No abbreviations: a script that used one would break when an option is added.
        return po::command_line_parser(words)
            .options(known)
            .style(po::command_line_style::unix_style ^ po::command_line_style::allow_guessing)
            .extra_style_parser(dashed_operand)
            .allow_unregistered()
            .run()
            .options;
    } catch (const po::error& error) {
        throw Error(error.what(), help_pointer(command));
    }
}

std::string checked_value(const Command& command, const Option& option, const po::option& typed) {
    if (option.value.empty()) {
        return {};
    }
    const std::string& value = typed.value.front();
    // An unset shell variable, or a forgotten value, must not quietly become another question.
    const bool swallowed_option = typed.original_tokens.size() > 1 && value.starts_with("--") && !contains(value, " ");
    if (value.empty() || swallowed_option) {
        throw Error(fmt::format("--{} needs a value: {}", option.name, option.value), help_pointer(command));
    }
    return option.choices.empty() ? value : checked_choice(fmt::format("--{}", option.name), value, option.choices);
}

/// `--at 2025-03-11 08:07` and `--key A=1 B=2`: taking the last word for an input would answer another question.
void refuse_stray_value(const Option& option, const std::string& value, const std::string& next) {
    const std::size_t colon = next.find(':');
    const bool is_time_of_day = option.value == "TIME" && colon <= 2 && parse_integer(next.substr(0, colon));
    const bool is_key_column = option.name == "key" && contains(next, "=");
    if ((is_time_of_day || is_key_column) && !is_there(next)) {
        throw Error(fmt::format("'{}' is no file, and is not part of --{}", next, option.name),
                    is_time_of_day ? fmt::format(R"(quote the whole time: --{} "{} {}")", option.name, value, next)
                                   : fmt::format("give each column its own option: --key {} --key {}", value, next));
    }
}

} // namespace

Arguments::Arguments(const Command& command, const std::vector<std::string>& words) : command_(command) {
    const std::vector<Option> options = options_of(command);
    const Option* just_before = nullptr;
    for (const po::option& typed : tokenize(command, options, words)) {
        if (typed.string_key.empty()) {
            if (just_before != nullptr) {
                refuse_stray_value(*just_before, values(just_before->name).back(), typed.value.front());
            }
            just_before = nullptr;
            operands_.push_back(typed.value.front());
            continue;
        }
        const auto option = std::ranges::find(options, typed.string_key, &Option::name);
        if (option == options.end()) {
            throw unknown_option(command, typed.original_tokens.empty() ? typed.string_key : typed.original_tokens[0]);
        }
        const std::string given = checked_value(command, *option, typed);
        if (!option->repeats && has(option->name) && value(option->name) != given) {
            throw Error(fmt::format("--{} was given twice, with different values", option->name), "give it once");
        }
        values_[typed.string_key].push_back(given);
        just_before = &*option;
    }
}

const std::vector<std::string>& Arguments::values(std::string_view option) const {
    static const std::vector<std::string> none;
    const auto found = values_.find(option);
    return found == values_.end() ? none : found->second;
}

std::optional<std::int64_t> Arguments::integer(std::string_view option, std::int64_t least, std::int64_t most) const {
    const std::optional<std::int64_t> number = parse_integer(value(option));
    if (has(option) && (!number || *number < least || *number > most)) {
        throw Error(fmt::format("--{} cannot be '{}'", option, value(option)),
                    fmt::format("give a whole number from {} to {}", least, most));
    }
    return number;
}

std::string Arguments::take_operand(std::string_view what) {
    if (operands_.empty()) {
        throw Error(fmt::format("{} needs {}", command_.name, what),
                    fmt::format("usage: lostrow {} {}", command_.name, command_.operands));
    }
    std::string first = std::move(operands_.front());
    operands_.erase(operands_.begin());
    return first;
}

std::string Arguments::take_choice(std::string_view what, const std::vector<std::string>& choices) {
    return checked_choice(what, take_operand(fmt::format("one of: {}", join(choices, ", "))), choices);
}

void Arguments::refuse_more_operands() const {
    if (!operands_.empty()) {
        throw Error(fmt::format("unexpected argument '{}'", operands_.front()),
                    fmt::format("usage: lostrow {} {}", command_.name, command_.operands));
    }
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates, std::string fallback) {
    std::optional<std::string> meant = closest(typed, candidates);
    const auto holds_typed = [&](const std::string& candidate) { return contains(lower(candidate), lower(typed)); };
    if (!meant && typed.size() >= 3 && std::ranges::count_if(candidates, holds_typed) == 1) {
        meant = *std::ranges::find_if(candidates, holds_typed);
    }
    return meant ? fmt::format("did you mean '{}'?", *meant) : std::move(fallback);
}

std::string checked_choice(std::string_view what, std::string_view typed, const std::vector<std::string>& choices) {
    for (const std::string& choice : choices) {
        if (equals_ignoring_case(choice, typed)) {
            return choice;
        }
    }
    throw Error(fmt::format("{} cannot be '{}'", what, typed),
                suggestion(typed, choices, "use one of: " + join(choices, ", ")));
}

} // namespace lostrow::cli
