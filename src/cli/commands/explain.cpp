#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/input/walk.hpp"
#include "lostrow/model/text.hpp"
#include "model/paths.hpp"
#include "output/explanation.hpp"

#include <algorithm>

namespace lostrow::cli {
namespace {

constexpr std::size_t longest_paste = std::size_t{4} << 20;

/// Standard input, decoded and unwrapped as any other input is.
class PasteReader final : public input::Visitor {
public:
    void file(input::InputFile& file) override {
        file.read_text([this](std::string_view chunk) {
            if (text.append(chunk).size() > longest_paste) {
                throw Error("that is too long for a paste", "to explain the errors of a whole log: lostrow why FILE");
            }
        });
    }
    void skipped(const std::string& /*name*/, const std::string& /*reason*/) override {}
    void failed(const Problem& problem) override { throw Error(problem); }
    void progress(std::int64_t /*done*/, std::int64_t /*total*/) override {}

    std::string text;
};

std::string text_to_explain(Arguments& arguments) {
    const std::string first = arguments.take_operand("the TEXT to explain");
    if (first == "-") {
        arguments.refuse_more_operands();
        PasteReader reader;
        input::walk({"-"}, {}, reader);
        return std::move(reader.text);
    }
    if (arguments.operands().empty() && contains(first, ".") && is_there(first)) {
        throw Error("explain takes an error's text, and " + first + " is a file",
                    "for a log: lostrow why " + first + "; for a saved paste: lostrow explain - < " + first);
    }
    return arguments.operands().empty() ? first : first + " " + join(arguments.operands(), " ");
}

void run_explain(Invocation& call) {
    std::vector<catalog::DataFile> user_files;
    for (const std::string& path : call.arguments.values("rules")) {
        std::ranges::move(link::read_user_files(path), std::back_inserter(user_files));
    }
    const std::string text = text_to_explain(call.arguments);
    const auto known = catalog::ErrorCatalog::with(user_files);
    const std::vector<catalog::Diagnosis> errors = known->explain(text);
    if (call.format() != output::RowFormat::text) {
        const auto rows = call.rows(output::explanation_columns());
        for (const catalog::Diagnosis& error : errors) {
            rows->row(output::explanation_row(error));
        }
        rows->finish();
    } else if (errors.empty()) {
        call.out.line("lostrow knows no error in this text. Paste the whole message, with its codes and the lines "
                      "around it.");
    } else {
        call.out.write(output::explanation_text(errors, call.style));
    }
}

Command explain_command() {
    return {.name = "explain",
            .order = 15,
            .summary = "Say what an error means, and what to do about it",
            .operands = "TEXT|-",
            .description = "TEXT is a code, a line or a whole paste; - reads it from standard input. No case is "
                           "needed. The error that explains the others comes first.",
            .examples = {{"A code", "lostrow explain ORA-01403"},
                         {"A line", R"(lostrow explain "SqlState: 23505 NativeError: 1")"},
                         {"A paste", "lostrow explain - < message.txt"}},
            .options = {format_option(),
                        {.name = "rules",
                         .value = "DIR",
                         .help = "Add the errors that your own files describe.",
                         .completes = Completes::folders,
                         .repeats = true}},
            .run = run_explain};
}

const Registration explain_registration{explain_command};

} // namespace
} // namespace lostrow::cli
