#pragma once

#include "lostrow/model/resources.hpp"

#include <array>
#include <cstdint>
#include <string>

namespace lostrow {

namespace analysis::tracing {
struct Hooks;
}
namespace formats {
struct Format;
}
namespace link {
struct DeclaredStep;
}

/// What a format's records hold, and so what a masked report shows of them.
enum class Content : std::uint8_t {
    messages,       ///< Shown, masked.
    figures,        ///< Counts and positions, and no rows: shown, masked but for their numbers.
    rows_and_words, ///< Only what was read from them is shown: the change, and a message or a setting.
    rows,           ///< Only the change is shown.
};
constexpr auto names_of(Content /*unused*/) {
    return std::to_array<std::string_view>({"messages", "figures", "rows_and_words", "rows"});
}

/// What a kind of file is, to those who never parse it.
struct FileKind {
    std::string format;
    std::string called; ///< As a support engineer would call it: "task log".
    Content holds = Content::rows;
    bool is_configuration = false;
    bool lists_settings = true;            ///< False if what it stores as settings is a dictionary of tables.
    std::vector<std::string> read_through; ///< A rule that names one of these views rests on such files.
};

/// What masking and the reports need from a product: the table `[report]` of its product.toml.
struct ReportTerms {
    using List = std::vector<std::string>;

    List vocabulary;     ///< Words that masked text may show where no value is expected.
    List proper_nouns;   ///< They keep their capital inside a sentence.
    List plain_settings; ///< Endings of the names of settings that hold a quantity, which is not masked.
    List unlisted_settings;

    // Regular expressions without capturing groups.
    List codes;           ///< Safe wherever no value is expected.
    List number_labels;   ///< The number after one is safe.
    List free_text_leads; ///< What follows was not written by the vendor, and is left out.
    List free_text_ends;  ///< The start of a line that is the vendor's again.
    List statement_ends;  ///< What follows a logged SQL statement.

    // Queries.
    List safe_names;       ///< One column: names of the case's tasks and tables.
    List safe_identifiers; ///< One column: positions and ids that were read from line ?2 of source ?1.
    /// Titles and queries of tables for the engineering report. They are not masked.
    std::vector<std::pair<std::string, std::string>> position_tables;
};

/// All that the engines know of a product. docs/adding-a-product.md describes each field.
struct Product {
    std::vector<formats::Format> (*formats)() = nullptr;
    std::vector<link::DeclaredStep> (*steps)() = nullptr;
    const analysis::tracing::Hooks* trace = nullptr;

    // The rest is read from the product's folder and its product.toml.
    std::string name;
    std::string title;
    std::vector<std::string> brands;
    bool replicates = true; ///< False for a database's own dumps, which belong to no task.
    std::vector<std::string> code_prefixes;
    std::vector<std::string> views;
    std::vector<FileKind> files;
    ReportTerms report;
};

/// In name order.
const std::vector<Product>& all_products();
/// Null if there is none of that name.
const Product* find_product(std::string_view name);
/// The defaults, if nothing describes the format.
FileKind file_kind(std::string_view format);
/// All that are described, with those of no product.
const std::vector<FileKind>& file_kinds();
/// One list of every product, end to end.
ReportTerms::List report_terms(ReportTerms::List ReportTerms::* list);

/// The built-in files in an engine's own folder, then those under `src/products/<each>/<place>`.
std::vector<Resource> engine_and_product_files(std::string_view folder, std::string_view place,
                                               std::string_view extension);

} // namespace lostrow
