#include "products/registry.hpp"

#include "catalog/toml_fields.hpp"
#include "lostrow/model/text.hpp"
#include "model/built_in_files.hpp"

namespace lostrow {
namespace {

using catalog::TomlFields;

std::string folder_of(std::string_view product) {
    return "src/products/" + std::string(product) + "/";
}

TomlFields built_in_fields(const std::string& path) {
    return TomlFields({path, std::string(built_in_file(path))});
}

FileKind default_file_kind(std::string_view format) {
    return {.format = std::string(format), .called = replace_all(format, "_", " ")};
}

std::vector<FileKind> read_file_kinds(const TomlFields& description) {
    std::vector<FileKind> kinds;
    const TomlFields files = description.table("files");
    for (const std::string& format : files.names()) {
        const TomlFields fields = files.table(format);
        fields.allow_only({"called", "holds", "is_configuration", "lists_settings", "read_through"});
        FileKind& kind = kinds.emplace_back(default_file_kind(format));
        kind.called = fields.text("called", kind.called);
        kind.holds = fields.choice<Content>("holds", fields.text("holds", name_of(kind.holds)));
        kind.is_configuration = fields.flag("is_configuration", kind.is_configuration);
        kind.lists_settings = fields.flag("lists_settings", kind.lists_settings);
        kind.read_through = fields.texts("read_through");
    }
    return kinds;
}

ReportTerms read_report_terms(const TomlFields& fields) {
    ReportTerms terms;
    std::vector<std::string> known = {"position_tables"};
    const auto list = [&](const char* name) { return fields.texts(known.emplace_back(name)); };
    terms.vocabulary = list("vocabulary");
    terms.proper_nouns = list("proper_nouns");
    terms.plain_settings = list("plain_settings");
    terms.unlisted_settings = list("unlisted_settings");
    terms.codes = list("codes");
    terms.number_labels = list("number_labels");
    terms.free_text_leads = list("free_text_leads");
    terms.free_text_ends = list("free_text_ends");
    terms.statement_ends = list("statement_ends");
    terms.safe_names = list("safe_names");
    terms.safe_identifiers = list("safe_identifiers");
    fields.allow_only(known);
    const TomlFields tables = fields.table("position_tables");
    for (const std::string& title : tables.names()) {
        terms.position_tables.emplace_back(title, tables.required_text(title));
    }
    return terms;
}

Product read_product(const products::Registration& registration) {
    const TomlFields fields = built_in_fields(folder_of(registration.name) + "product.toml");
    fields.allow_only({"title", "brands", "replicates", "code_prefixes", "views", "files", "report"});
    Product product = registration.make();
    product.name = registration.name;
    product.title = fields.required_text("title");
    product.brands = fields.texts("brands");
    product.replicates = fields.flag("replicates", true);
    product.code_prefixes = fields.texts("code_prefixes");
    product.views = fields.texts("views");
    product.files = read_file_kinds(fields);
    product.report = read_report_terms(fields.table("report"));
    return product;
}

} // namespace

const std::vector<Product>& all_products() {
    static const std::vector<Product> all = [] {
        std::vector<Product> read;
        std::ranges::transform(products::registrations(), std::back_inserter(read), read_product);
        return read;
    }();
    return all;
}

const Product* find_product(std::string_view name) {
    const auto found = std::ranges::find(all_products(), name, &Product::name);
    return found == all_products().end() ? nullptr : &*found;
}

const std::vector<FileKind>& file_kinds() {
    static const std::vector<FileKind> all = [] {
        std::vector<FileKind> kinds = read_file_kinds(built_in_fields("src/formats/neutral_formats.toml"));
        for (const Product& product : all_products()) {
            std::ranges::copy(product.files, std::back_inserter(kinds));
        }
        return kinds;
    }();
    return all;
}

FileKind file_kind(std::string_view format) {
    const auto found = std::ranges::find(file_kinds(), format, &FileKind::format);
    return found == file_kinds().end() ? default_file_kind(format) : *found;
}

ReportTerms::List report_terms(ReportTerms::List ReportTerms::* list) {
    ReportTerms::List all;
    for (const Product& product : all_products()) {
        std::ranges::copy(product.report.*list, std::back_inserter(all));
    }
    return all;
}

std::vector<Resource> engine_and_product_files(std::string_view folder, std::string_view place,
                                               std::string_view extension) {
    std::vector<Resource> files = built_in_files(folder, extension);
    for (const Product& product : all_products()) {
        std::ranges::copy(built_in_files(folder_of(product.name).append(place), extension), std::back_inserter(files));
    }
    return files;
}

} // namespace lostrow
