#include "catalog/catalog_file.hpp"
#include "catalog/error_file.hpp"
#include "catalog/toml_fields.hpp"
#include "lostrow/formats/format.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/rules/rule.hpp"
#include "model/built_in_files.hpp"
#include "model/pattern_kind.hpp"
#include "model/product.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace lostrow::rules {
namespace {

using catalog::TomlFields;

std::vector<std::string> verdict_fields() {
    return {"title",   "effect", "certainty", "timing",   "ops",   "summary",    "summary_many", "mechanism",
            "against", "next",   "avoid",     "loses_at", "skips", "cleared_by", "cause",        "generic"};
}

template <class Enum>
Enum choice_or(const TomlFields& fields, std::string_view name, Enum otherwise) {
    return fields.has(name) ? fields.choice<Enum>(name, fields.text(name)) : otherwise;
}

void read_steps(const TomlFields& fields, Verdict& verdict) {
    verdict.next.clear();
    verdict.step_kinds.clear();
    verdict.step_asks.clear();
    for (const auto& item : fields.texts_or_tables("next")) {
        const auto* step = std::get_if<TomlFields>(&item);
        if (step != nullptr) {
            step->allow_only({"text", "kind", "asks"});
        }
        verdict.next.push_back(step != nullptr ? step->required_text("text") : std::get<std::string>(item));
        verdict.step_kinds.push_back(step != nullptr ? choice_or(*step, "kind", StepKind::check) : StepKind::check);
        verdict.step_asks.push_back(step != nullptr ? step->texts("asks") : std::vector<std::string>());
    }
}

std::optional<std::int64_t> read_list_order(const TomlFields& file) {
    const auto order = parse_integer(file.text("list_order"));
    if (file.has("list_order") && !order) {
        file.fail("list_order", "'list_order' must be a whole number", "write it as list_order = 10");
    }
    return order;
}

Verdict read_verdict(const TomlFields& fields, const Verdict& base) {
    Verdict verdict{.title = fields.text("title", base.title),
                    .effect = choice_or(fields, "effect", base.effect),
                    .certainty = choice_or(fields, "certainty", base.certainty),
                    .timing = choice_or(fields, "timing", base.timing),
                    .ops = fields.has("ops") ? std::vector<Operation>{} : base.ops,
                    .summary = fields.text("summary", base.summary),
                    .summary_many = fields.text("summary_many", fields.has("summary") ? "" : base.summary_many),
                    .mechanism = fields.text("mechanism", base.mechanism),
                    .against = fields.texts("against", base.against),
                    .next = base.next,
                    .avoid = fields.texts("avoid", base.avoid),
                    .loses_at = base.loses_at,
                    .skips = choice_or(fields, "skips", base.skips),
                    .cleared_by = choice_or(fields, "cleared_by", base.cleared_by),
                    .step_kinds = base.step_kinds,
                    .cause = fields.text("cause", base.cause),
                    .is_generic = fields.flag("generic", base.is_generic),
                    .step_asks = base.step_asks};
    catalog::check_cause(fields);
    if (fields.has("loses_at")) {
        verdict.loses_at = fields.choice<LossStage>("loses_at", fields.text("loses_at"));
    }
    if (fields.has("next")) {
        read_steps(fields, verdict);
    }
    for (const std::string& op : fields.texts("ops")) {
        verdict.ops.push_back(fields.choice<Operation>("ops", op));
    }
    return verdict;
}

/// The first group of each match, in lower case.
std::vector<std::string> words_matching(const RE2& pattern, const std::string& sql) {
    std::vector<std::string> words;
    std::string word;
    for (re2::StringPiece rest(sql); RE2::FindAndConsume(&rest, pattern, &word);) {
        words.push_back(lower(word));
    }
    return words;
}

/// `'late' AS kind`, the same with no `AS`, or `WITH steps(kind, rank) AS`.
bool defines_a_kind_column(const std::string& sql) {
    static const RE2 named(
        R"((?i)\bAS\s+["`\[]?(?:end_)?kind\b|\([^()]*\b(?:end_)?kind\b[^()]*\)\s*AS\s*(?:\(|NOT\b|MAT))");
    static const RE2 word_before(R"((?i)(\w+|['")])\s+"?(?:end_)?kind"?\s*(?:[,)]|(?:FROM|UNION)\b))");
    return RE2::PartialMatch(sql, named) ||
           std::ranges::any_of(words_matching(word_before, sql), [](const std::string& word) {
               return word != "select" && word != "distinct" && word != "by";
           });
}

/// Other tables, such as `facts`, have kinds of their own, and a query may make up its own too.
bool has_only_catalog_kinds(const std::string& sql) {
    static const RE2 source(R"((?i)\b(?:FROM|JOIN)\s+["`\[]?(\w+))");
    static const RE2 common_table(R"((?i)(\w+)["`\]]?\s*(?:\([^()]*\))?\s*\bAS\s*(?:NOT\s+)?(?:MATERIALIZED\s*)?\()");
    static const RE2 facts_after_comma(R"((?i),\s*["`\[]?facts?\b)");
    std::vector<std::string> known = words_matching(common_table, sql);
    known.insert(known.end(), {"events", "spans"});
    return !defines_a_kind_column(sql) && !RE2::PartialMatch(sql, facts_after_comma) &&
           std::ranges::all_of(words_matching(source, sql),
                               [&](const std::string& name) { return std::ranges::count(known, name) > 0; });
}

/// SQLite finds no rows for a misspelt kind or attribute, and says nothing. Returns the kinds that the query names.
std::vector<std::string> check_names(const TomlFields& fields, std::string_view field,
                                     const catalog::Catalog& catalog) {
    static const RE2 comparison(
        R"((?i)\b(?:end_)?kind\s*(?:==?|!=|<>|IS(?:\s+NOT)?|(?:NOT\s+)?IN)\s*('[^']*'|\([^()]*\)))");
    static const RE2 literal("'([^']*)'");
    static const RE2 attribute(R"(attrs\s*(?:->>?\s*'(?:\$\.)?|,\s*'\$\.)(\w+))");
    const std::string sql = fields.required_text(field);
    std::vector<std::string> kinds;
    std::string name;
    re2::StringPiece list;
    for (re2::StringPiece rest(sql); RE2::FindAndConsume(&rest, comparison, &list);) {
        while (RE2::FindAndConsume(&list, literal, &name)) {
            if (std::ranges::binary_search(catalog.kinds(), name)) {
                kinds.push_back(name);
            } else if (contains(name, ".") || has_only_catalog_kinds(sql)) {
                fields.fail_unknown(field, "kind", name, catalog.kinds());
            }
        }
    }
    for (re2::StringPiece rest(sql); RE2::FindAndConsume(&rest, attribute, &name);) {
        if (!std::ranges::binary_search(catalog.attribute_names(), name)) {
            fields.fail_unknown(field, "attribute", name, catalog.attribute_names());
        }
    }
    return kinds;
}

std::vector<Caveat> read_caveats(const TomlFields& file, std::string_view name, const catalog::Catalog& catalog) {
    std::vector<Caveat> caveats;
    for (const TomlFields& fields : file.tables(name)) {
        fields.allow_only({"when", "reason", "requests"});
        check_names(fields, "when", catalog);
        caveats.push_back({fields.text("when"), fields.required_text("reason"), fields.texts("requests")});
    }
    return caveats;
}

RuleTest read_test(const TomlFields& fields) {
    fields.allow_only({"name", "fires", "log", "files", "source_files", "target_files", "hex_files", "facts", "table",
                       "at", "op", "key", "expect"});
    fields.required_text("fires");
    RuleTest test{.name = fields.text("name", "line " + std::to_string(fields.line())),
                  .fires = fields.flag("fires", false),
                  .table = fields.text("table"),
                  .at = fields.text("at"),
                  .op = fields.text("op"),
                  .key = fields.text("key")};
    if (fields.has("log")) {
        test.inputs.push_back({"test.log", Side::unstated, fields.text("log")});
    }
    for (const auto& [field, side] :
         {std::pair{"files", Side::unstated}, {"source_files", Side::source}, {"target_files", Side::target}}) {
        const TomlFields files = fields.table(field);
        for (const std::string& name : files.names()) {
            test.inputs.push_back({name, side, files.text(name)});
        }
    }
    const TomlFields binaries = fields.table("hex_files");
    for (const std::string& name : binaries.names()) {
        auto bytes = from_hex(replace_all(collapse_spaces(binaries.text(name)), " ", ""));
        if (!bytes) {
            binaries.fail(name, "'" + name + "' is not hex", "write two digits a byte; white space is ignored");
        }
        test.inputs.push_back({name, Side::unstated, std::move(bytes)});
    }
    for (const TomlFields& fact : fields.tables("facts")) {
        fact.allow_only({"kind", "subject", "value", "attrs"});
        store::Fact& stated =
            test.facts.emplace_back(store::Fact{fact.required_text("kind"), fact.text("subject"), fact.text("value")});
        const TomlFields attrs = fact.table("attrs");
        for (const std::string& name : attrs.names()) {
            stated.attrs.json(name, attrs.json(name));
        }
    }
    const TomlFields expect = fields.table("expect");
    for (const std::string& name : expect.names()) {
        test.expect[name] = expect.text(name);
    }
    return test;
}

void check_formats(const TomlFields& file, const Rule& rule) {
    std::vector<std::string> formats;
    std::vector<std::string> products;
    for (const formats::Format& format : formats::all_formats()) {
        formats.emplace_back(format.name);
        if (!format.product.empty() && std::ranges::find(products, format.product) == products.end()) {
            products.emplace_back(format.product);
        }
    }
    for (const auto& [field, named, known] :
         {std::tuple{"needs", &rule.needs, &formats}, {"products", &rule.products, &products}}) {
        for (const std::string& name : *named) {
            if (std::ranges::find(*known, name) == known->end()) {
                file.fail_unknown(field, known == &formats ? "format" : "product", name, *known);
            }
        }
    }
}

Rule read_rule(const TomlFields& file, const catalog::Catalog& catalog, bool from_user) {
    static const std::vector<std::string> allowed = [] {
        std::vector<std::string> names = {
            "id",      "label",      "products",   "needs",      "requests",        "variants",       "match",
            "values",  "sums",       "row_values", "ruled_out",  "cannot_tell",     "not_applicable", "test",
            "records", "list_order", "telltales",  "components", "outlasts_window", "leaves"};
        std::ranges::move(verdict_fields(), std::back_inserter(names));
        std::ranges::copy(catalog::catalog_fields(), std::back_inserter(names));
        return names;
    }();
    file.allow_only(allowed);
    for (const std::string_view required : {"title", "effect", "certainty"}) {
        file.required_text(required);
    }
    const std::string title = file.text("title");
    Rule rule{.id = file.required_text("id"),
              .label = file.text("label", replace_all(file.text("id"), "-", " ")),
              .products = file.texts("products"),
              .needs = file.texts("needs"),
              .requests = file.texts("requests"),
              .verdict = read_verdict(file, {.summary = title + "."}),
              .match = file.text("match"),
              .values = file.texts("values"),
              .sums = file.texts("sums"),
              .row_values = file.texts("row_values"),
              .ruled_out = file.text("ruled_out", "The files show no sign of it."),
              .cannot_tell = read_caveats(file, "cannot_tell", catalog),
              .not_applicable = read_caveats(file, "not_applicable", catalog),
              .kinds = check_names(file, "match", catalog),
              .from_user = from_user,
              .file = file.file(),
              .records = choice_or(file, "records", Records::other),
              .list_order = read_list_order(file),
              .telltales = file.texts("telltales"),
              .components = file.texts("components"),
              .outlasts_window = file.flag("outlasts_window", false),
              .leaves = file.texts("leaves")};
    for (const std::string& kind : rule.leaves) {
        if (!from_name<PatternKind>(kind)) {
            const auto known = names_of(PatternKind{});
            file.fail_unknown("leaves", "pattern", kind, {known.begin(), known.end()});
        }
    }
    if (from_user) {
        check_formats(file, rule);
    }
    const TomlFields variants = file.table("variants");
    for (const std::string& name : variants.names()) {
        const TomlFields variant = variants.table(name);
        variant.allow_only(verdict_fields());
        rule.variants[name] = read_verdict(variant, rule.verdict);
    }
    for (const TomlFields& test : file.tables("test")) {
        rule.tests.push_back(read_test(test));
    }
    return rule;
}

} // namespace

std::vector<Rule> load_rules(const catalog::Catalog& catalog, const std::vector<catalog::DataFile>& user_files) {
    static const std::vector<Rule> built_in = [] {
        std::vector<Rule> all;
        for (const Resource& file : engine_and_product_files("src/rules/library/", "rules/", ".toml")) {
            all.push_back(
                read_rule(TomlFields({std::string(file.path), std::string(file.text)}), catalog::Catalog(), false));
        }
        return all;
    }();
    std::vector<Rule> rules = built_in;
    for (const catalog::DataFile& file : user_files) {
        if (const TomlFields fields(file); fields.has("id")) {
            rules.push_back(read_rule(fields, catalog, true));
        }
    }
    std::ranges::stable_sort(rules, {}, &Rule::id);
    return rules;
}

} // namespace lostrow::rules
