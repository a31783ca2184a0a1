#include "cli/help.hpp"
#include "lostrow/model/text.hpp"

#include <fmt/core.h>

namespace lostrow::cli {
namespace {

std::string_view first_sentence(std::string_view text) {
    text = text.substr(0, text.find(". "));
    return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

/// Good in all three shells, for text with no backslash before a quote or a backslash.
std::string shell_quoted(std::string_view text) {
    return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::vector<std::string> spellings_of(const Option& option) {
    std::vector<std::string> spellings = {fmt::format("--{}", option.name)};
    if (option.letter != 0) {
        spellings.push_back({'-', option.letter});
    }
    return spellings;
}

std::string bash_value_action(const Option& option) {
    if (!option.choices.empty()) {
        return "words=" + shell_quoted(join(option.choices, " "));
    }
    constexpr std::array<std::string_view, 3> actions = {":", "compopt -o default", "compopt -o dirnames"};
    return std::string(actions[static_cast<std::size_t>(option.completes)]);
}

std::string bash_command_case(const Command& command) {
    std::string script = fmt::format("    {})\n        case $previous in\n", command.name);
    std::vector<std::string> names;
    for (const Option& option : options_of(command)) {
        names.push_back(spellings_of(option).front());
        if (!option.value.empty()) {
            script += fmt::format("        {}) {} ;;\n", join(spellings_of(option), " | "), bash_value_action(option));
        }
    }
    return script + fmt::format("        *) _lostrow_operand {} {} ;;\n        esac\n        ;;\n",
                                shell_quoted(join(names, " ")), shell_quoted(join(command.actions, " ")));
}

std::string zsh_escaped(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        escaped.append(contains("[]:\\", {&c, 1}) ? "\\" : "").push_back(c);
    }
    return escaped;
}

std::string zsh_option(const Option& option, const std::string& spelling) {
    constexpr std::array<std::string_view, 3> actions = {" ", "_files", "_files -/"};
    const std::string_view joiner = option.value.empty() ? "" : (spelling.starts_with("--") ? "=" : "+");
    std::string spec = fmt::format("{}{}{}[{}]", option.repeats ? "*" : "", spelling, joiner,
                                   zsh_escaped(first_sentence(option.help)));
    if (!option.value.empty()) {
        spec += fmt::format(":{}:{}", zsh_escaped(option.value),
                            option.choices.empty() ? std::string(actions[static_cast<std::size_t>(option.completes)])
                                                   : "(" + join(option.choices, " ") + ")");
    }
    return shell_quoted(spec);
}

std::string zsh_command_case(const Command& command) {
    std::vector<std::string> specs;
    for (const Option& option : options_of(command)) {
        for (const std::string& spelling : spellings_of(option)) {
            specs.push_back(zsh_option(option, spelling));
        }
    }
    if (!command.actions.empty()) {
        specs.push_back(shell_quoted("1:action:(" + join(command.actions, " ") + ")"));
    }
    specs.emplace_back("'*:input:_files'");
    return fmt::format("{})\n    _arguments -S \\\n        {}\n    ;;\n", command.name, join(specs, " \\\n        "));
}

std::string fish_option(const Command& command, const Option& option) {
    constexpr std::array<std::string_view, 3> actions = {" -x", " -r -F", " -x -a '(__fish_complete_directories)'"};
    std::string line = fmt::format("complete -c lostrow -n '__lostrow_runs {}' -l {}", command.name, option.name);
    if (option.letter != 0) {
        line += fmt::format(" -s {}", option.letter);
    }
    if (!option.choices.empty()) {
        line += " -x -a " + shell_quoted(join(option.choices, " "));
    } else if (!option.value.empty()) {
        line += actions[static_cast<std::size_t>(option.completes)];
    }
    return line + " -d " + shell_quoted(first_sentence(option.help)) + "\n";
}

std::string powershell_list(const std::vector<std::string>& words) {
    return words.empty() ? "@()" : "@('" + join(words, "', '") + "')";
}

/// `Choices` has every option that takes a value.
std::string powershell_command(const Command& command) {
    std::vector<std::string> names;
    std::string values;
    for (const Option& option : options_of(command)) {
        names.push_back(spellings_of(option).front());
        for (const std::string& spelling : option.value.empty() ? std::vector<std::string>() : spellings_of(option)) {
            values += fmt::format("            '{}' = {}\n", spelling, powershell_list(option.choices));
        }
    }
    return fmt::format(
        "    '{}' = @{{\n        Options = {}\n        Actions = {}\n        Choices = @{{\n{}        }}\n    }}\n",
        command.name, powershell_list(names), powershell_list(command.actions), values);
}

} // namespace

std::string bash_completions() {
    std::string script = R"(# bash completion for lostrow, made by: lostrow generate bash

# Offers the options in $1, the first operands in $2, or file names.
_lostrow_operand() {
    if [[ $current == -* ]]; then
        words=$1
    elif [[ -n $2 ]] && ((COMP_CWORD == 2)); then
        words=$2
    else
        compopt -o default
    fi
}

_lostrow() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} words=
    # bash splits --format=json at the sign.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
)";
    const std::string names = join(command_names(), " ");
    script += fmt::format("    [[ ' {} ' == *\" $command \"* ]] || command=why\n", names);
    script += "    ((COMP_CWORD > 1)) || command=\n    case $command in\n";
    script +=
        fmt::format("    '')\n        words='{} --help --version'\n        compopt -o default\n        ;;\n", names);
    for (const Command& command : all_commands()) {
        script += bash_command_case(command);
    }
    return script + R"(    esac
    read -r -d '' -a COMPREPLY < <(compgen -W "$words" -- "$current") || true
}

complete -F _lostrow lostrow
)";
}

std::string zsh_completions() {
    std::string script = "#compdef lostrow\n# Made by: lostrow generate zsh\n\nlocal -a subcommands=(\n";
    for (const Command& command : all_commands()) {
        script += "    " + shell_quoted(fmt::format("{}:{}", command.name, command.summary)) + "\n";
    }
    script += R"()
if ((CURRENT == 2)); then
    _describe command subcommands || _files
    return
fi

local subcommand=why
local -a names=(${subcommands%%:*})
if ((${names[(Ie)$words[2]]})); then
    subcommand=$words[2]
    shift words
    ((CURRENT--))
fi
case $subcommand in
)";
    for (const Command& command : all_commands()) {
        script += zsh_command_case(command);
    }
    return script + "esac\n";
}

std::string fish_completions() {
    std::string script = fmt::format(R"(# fish completion for lostrow, made by: lostrow generate fish

function __lostrow_runs
    set -l words (commandline -opc)
    set -q words[2]; or return 1
    contains -- $words[2] {}; or set words[2] why
    test $words[2] = $argv[1]
end

function __lostrow_at_word
    test (count (commandline -opc)) -eq $argv[1]
end

)",
                                     join(command_names(), " "));
    for (const Command& command : all_commands()) {
        script += fmt::format("complete -c lostrow -n '__lostrow_at_word 1' -a {} -d {}\n", command.name,
                              shell_quoted(command.summary));
        if (!command.actions.empty()) {
            script += fmt::format("complete -c lostrow -n '__lostrow_runs {}; and __lostrow_at_word 2' -f -a {}\n",
                                  command.name, shell_quoted(join(command.actions, " ")));
        }
        for (const Option& option : options_of(command)) {
            script += fish_option(command, option);
        }
    }
    return script;
}

std::string powershell_completions() {
    std::string script =
        "# PowerShell completion for lostrow, made by: lostrow generate powershell\n\n$commands = @{\n";
    for (const Command& command : all_commands()) {
        script += powershell_command(command);
    }
    return script + R"(}

# Where this offers nothing, PowerShell offers file names.
Register-ArgumentCompleter -Native -CommandName lostrow, lostrow.exe -ScriptBlock {
    param($current, $line, $position)
    $before = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $position } | ForEach-Object { "$_" })
    $command = $commands['why']
    if ($before.Count -gt 1 -and $commands.ContainsKey($before[1])) { $command = $commands[$before[1]] }
    $words = if ($before.Count -eq 1) { @($commands.Keys | Sort-Object) + '--help', '--version' }
             elseif ($command.Choices.ContainsKey($before[-1])) { $command.Choices[$before[-1]] }
             elseif ($current.StartsWith('-')) { $command.Options }
             elseif ($before.Count -eq 2) { $command.Actions }
    $words | Where-Object { $_ -and $_.StartsWith($current) }
}.GetNewClosure()
)";
}

} // namespace lostrow::cli
