#include "cli/help.hpp"
#include "cli/invocation.hpp"
#include "lostrow/output/rule_text.hpp"

#include <algorithm>

namespace lostrow::cli {
namespace {

struct Document {
    std::string_view name;
    std::string (*make)();
};

std::string built_in_rule_reference() {
    return output::rule_reference(rules::load_rules(catalog::Catalog()));
}

constexpr std::array<Document, 6> generated_documents = {{{"man", man_page},
                                                          {"bash", bash_completions},
                                                          {"zsh", zsh_completions},
                                                          {"fish", fish_completions},
                                                          {"powershell", powershell_completions},
                                                          {"rules", built_in_rule_reference}}};

std::vector<std::string> document_names() {
    std::vector<std::string> names(generated_documents.size());
    std::ranges::transform(generated_documents, names.begin(), &Document::name);
    return names;
}

void run_generate(Invocation& call) {
    const std::string name = call.arguments.take_choice("what to generate", document_names());
    call.arguments.refuse_more_operands();
    call.out.write(std::ranges::find(generated_documents, name, &Document::name)->make());
}

Command generate_command() {
    return {.name = "generate",
            .order = 890,
            .summary = "Print the man page, shell completions or the rule reference",
            .operands = "man|bash|zsh|fish|powershell|rules",
            .description = "An installed lostrow already has its man page and completions in place.",
            .examples = {{"Completions for this bash session", "source <(lostrow generate bash)"},
                         {"Read the man page", "lostrow generate man | man -l -"}},
            .actions = document_names(),
            .run = run_generate};
}

const Registration generate_registration{generate_command};

} // namespace
} // namespace lostrow::cli
