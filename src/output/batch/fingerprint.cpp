#include "output/batch/fingerprint.hpp"

#include "input/digest.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/model/version.hpp"
#include "model/built_in_files.hpp"
#include "model/paths.hpp"
#include "model/source_digest.hpp"

#include <algorithm>

namespace lostrow::output::batch {
namespace {

/// With its length, so that two fields cannot trade bytes.
void add_field(input::Digest& digest, std::string_view field) {
    digest.add(std::to_string(field.size()) + ":");
    digest.add(field);
}

std::optional<std::string> content_hash(const std::filesystem::path& path) {
    const platform::File file = platform::open_to_read(path);
    if (!file) {
        return std::nullopt;
    }
    input::Digest digest(input::Digest::Kind::quick);
    std::string buffer(std::size_t{1} << 18, '\0');
    while (std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        digest.add({buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get())});
    }
    return std::ferror(file.get()) == 0 ? std::optional(upper(digest.finish())) : std::nullopt;
}

} // namespace

std::string settings_fingerprint(const BatchOptions& options) {
    input::Digest digest(input::Digest::Kind::quick);
    add_field(digest, version());
    add_field(digest, source_digest());
    for (const Resource& built_in : built_in_files()) {
        add_field(digest, built_in.text);
    }
    add_field(digest, options.report.command);
    add_field(digest, name_of(options.report.audience));
    add_field(digest, options.report.disclosure == Disclosure::masked ? "masked" : "revealed");
    for (const store::Fact& fact : options.request.facts) {
        add_field(digest, fact.kind + "\n" + fact.subject + "\n" + fact.value);
    }
    for (const catalog::DataFile& file : options.request.user_files) {
        add_field(digest, file.text);
    }
    return upper(digest.finish());
}

std::string package_fingerprint(const std::filesystem::path& package, const std::string& settings) {
    namespace fs = std::filesystem;
    std::error_code failure;
    std::vector<fs::path> paths = is_folder(package) ? paths_below(package, failure) : std::vector<fs::path>();
    paths.push_back(package);
    if (failure) {
        return {};
    }
    std::ranges::sort(paths);
    input::Digest digest(input::Digest::Kind::quick);
    add_field(digest, settings);
    for (const fs::path& path : paths) {
        add_field(digest, path.lexically_relative(package).generic_string());
        // What a link inside the package leads to is either in it too, or is not read.
        if (path == package ? is_file(path)
                            : platform::look_up(path, platform::Links::kept).kind == platform::Kind::file) {
            const std::optional<std::string> content = content_hash(path);
            if (!content) {
                return {};
            }
            add_field(digest, *content);
        }
    }
    return upper(digest.finish());
}

} // namespace lostrow::output::batch
