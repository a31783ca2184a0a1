#include "lostrow/link/open_case.hpp"

#include "link/plan.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/model/version.hpp"
#include "lostrow/store/case_file.hpp"
#include "model/built_in_files.hpp"
#include "model/paths.hpp"
#include "model/product.hpp"
#include "model/source_digest.hpp"
#include "store/mask_again.hpp"
#include "store/uploads.hpp"

#include <xxhash.h>

#include <algorithm>
#include <filesystem>

namespace lostrow::link {
namespace {

/// Changes with the program's version and with each of the files. A case whose own differs is brought up to date.
std::string catalog_fingerprint(const std::vector<catalog::DataFile>& user_files) {
    XXH64_hash_t hash = XXH3_64bits(version().data(), version().size());
    for (const Resource& file : built_in_files("grammars/", ".toml")) {
        hash = XXH3_64bits_withSeed(file.text.data(), file.text.size(), hash);
    }
    for (const catalog::DataFile& file : user_files) {
        hash = XXH3_64bits_withSeed(file.text.data(), file.text.size(), hash);
    }
    return std::to_string(hash);
}

bool stored_is(store::Database& db, std::string_view name, std::string_view value) {
    return db.integer("SELECT 1 FROM meta WHERE name = ? AND value = ?", name, value).has_value();
}

std::vector<catalog::DataFile> stored_user_files(store::Database& db) {
    std::vector<catalog::DataFile> files;
    for (store::Statement row = db.query("SELECT name, text FROM user_file ORDER BY name"); row.step();) {
        files.push_back({row.string(0), row.string(1)});
    }
    return files;
}

[[noreturn]] void refuse_nothing_read(const store::IngestResult& result) {
    if (result.unread.size() == 1 && result.skipped.empty()) {
        throw Error(result.unread.front());
    }
    constexpr std::size_t max_listed = 10;
    std::vector<std::string> lines;
    for (const std::vector<Problem>* list : {&result.unread, &result.skipped}) {
        for (const Problem& problem : *list) {
            lines.push_back(problem.file + ": " + problem.message + (problem.help.empty() ? "" : "; " + problem.help));
        }
    }
    if (lines.size() > max_listed) {
        const auto more = static_cast<std::int64_t>(lines.size() - max_listed);
        lines.resize(max_listed);
        lines.push_back("and " + counted(more, "more file"));
    }
    std::vector<std::string> brands;
    for (const Product& product : all_products()) {
        std::ranges::copy(product.brands, std::back_inserter(brands));
    }
    const std::string last_brand = brands.back();
    brands.pop_back();
    throw Error(lines.empty() ? "the inputs hold no files" : "no input could be read\n  " + join(lines, "\n  "),
                "lostrow reads " + join(brands, ", ") + " and " + last_brand +
                    " files; "
                    "if one of these is such a file, name its format with --input-format");
}

void state_facts(store::Database& db, const CaseRequest& request) {
    for (const std::int64_t id : request.withdrawn_facts) {
        if (!store::withdraw_fact(db, id, request.withdrawn_at)) {
            throw Error("the case has no standing fact " + std::to_string(id),
                        "`lostrow facts` lists them with their ids");
        }
    }
    for (const store::Fact& fact : request.facts) {
        store::add_fact(db, fact);
    }
    for (const catalog::DataFile& file : request.user_files) {
        db.run("INSERT OR REPLACE INTO user_file VALUES (?, ?)", file.name, file.text);
    }
}

/// `opened` has only its database filled in so far.
void update(OpenCase& opened, const CaseRequest& request, const std::function<void(OpenCase&)>& check) {
    store::Database& db = opened.db;
    store::Transaction transaction(db);
    if (request.before_latest_upload) {
        store::take_back_latest_upload(db);
    }
    state_facts(db, request);
    opened.user_files = stored_user_files(db);
    if (!opened.user_files.empty()) {
        opened.catalog = catalog::Catalog(opened.user_files);
    }
    const std::string catalog_now = catalog_fingerprint(opened.user_files);
    const bool is_another_builds = !stored_is(db, "link", source_digest());
    if (is_another_builds) {
        store::mask_again(db);
    }
    if (is_another_builds || !stored_is(db, "catalog", catalog_now)) {
        store::reclassify(db, opened.catalog);
    }
    const std::int64_t last_source = store::last_read_source(db);
    if (!request.inputs.empty()) {
        store::note_start_of_reading(db);
    }
    opened.ingested = store::ingest(db, opened.catalog, request.inputs, request.options);
    store::note_upload(db, last_source);
    if (!request.inputs.empty() && opened.ingested.recognised == 0) {
        refuse_nothing_read(opened.ingested);
    }
    transaction.start_flush();
    relink({db, opened.catalog, request.options.limits});
    db.run("INSERT OR REPLACE INTO meta VALUES ('catalog', ?), ('link', ?)", catalog_now, source_digest());
    if (check) {
        check(opened);
    }
    transaction.commit();
}

} // namespace

OpenCase open_case(const CaseRequest& request, const std::function<void(OpenCase&)>& check) {
    const bool adds = !request.inputs.empty() || !request.facts.empty() || !request.withdrawn_facts.empty() ||
                      !request.user_files.empty();
    const auto creation = request.inputs.empty() ? store::Creation::must_exist : store::Creation::if_missing;
    OpenCase opened{store::open_case_file(request.case_file, creation), catalog::Catalog()};
    store::set_reading_threads(opened.db, request.options.threads);
    if (!request.before_latest_upload && (adds || request.update_in_place || request.case_file.empty())) {
        update(opened, request, check);
        return opened;
    }

    opened.user_files = stored_user_files(opened.db);
    if (!request.before_latest_upload && stored_is(opened.db, "catalog", catalog_fingerprint(opened.user_files)) &&
        stored_is(opened.db, "link", source_digest())) {
        if (!opened.user_files.empty()) {
            opened.catalog = catalog::Catalog(opened.user_files);
        }
        return opened;
    }
    // Another version linked it, or files are to be left out. A question changes no file, so the work is done on a
    // copy.
    opened.db = store::temporary_copy(opened.db);
    store::set_reading_threads(opened.db, request.options.threads);
    update(opened, request, check);
    return opened;
}

std::vector<catalog::DataFile> read_user_files(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code fault;
    const bool is_many = is_folder(path);
    std::vector<fs::path> paths = is_many ? paths_below(path, fault) : std::vector<fs::path>{path};
    std::erase_if(paths, [&](const fs::path& one) {
        return is_many && (lower(one.extension().string()) != ".toml" || one.filename().string().starts_with('.'));
    });
    if (paths.empty() || fault) {
        throw Error({.message = fault ? fault.message() : "there is no .toml file here",
                     .help = "--rules takes a folder of rule and pattern files; docs/writing-rules.md shows both",
                     .file = path});
    }
    std::ranges::sort(paths);
    std::vector<catalog::DataFile> files;
    for (const fs::path& file : paths) {
        std::optional<std::string> text = read_file(file);
        if (!text) {
            throw Error(
                {.message = "cannot read it", .help = "check the path given to --rules", .file = file.string()});
        }
        files.push_back(
            {(is_many ? file.lexically_relative(path) : file.filename()).generic_string(), std::move(*text)});
    }
    return files;
}

} // namespace lostrow::link
