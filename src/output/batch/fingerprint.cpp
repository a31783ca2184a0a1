#include "output/batch/fingerprint.hpp"

#include "lostrow/model/text.hpp"
#include "lostrow/model/version.hpp"
#include "model/built_in_files.hpp"
#include "model/paths.hpp"
#include "model/source_digest.hpp"

#include <xxhash.h>

#include <algorithm>

namespace lostrow::output::batch {
namespace {

class Hasher {
public:
    Hasher() {
        if (!state_) {
            throw std::bad_alloc();
        }
        XXH3_128bits_reset(state_.get());
    }

    void add_bytes(std::string_view bytes) { XXH3_128bits_update(state_.get(), bytes.data(), bytes.size()); }
    /// With its length, so that two fields cannot trade bytes.
    void add(std::string_view field) {
        add_bytes(std::to_string(field.size()) + ":");
        add_bytes(field);
    }

    std::string hex() const {
        XXH128_canonical_t digest;
        XXH128_canonicalFromHash(&digest, XXH3_128bits_digest(state_.get()));
        return to_hex(std::string(std::begin(digest.digest), std::end(digest.digest)));
    }

private:
    std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(), XXH3_freeState};
};

std::optional<std::string> content_hash(const std::filesystem::path& path) {
    const platform::File file = platform::open_to_read(path);
    if (!file) {
        return std::nullopt;
    }
    Hasher hasher;
    std::string buffer(std::size_t{1} << 18, '\0');
    while (std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        hasher.add_bytes({buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get())});
    }
    return std::ferror(file.get()) == 0 ? std::optional(hasher.hex()) : std::nullopt;
}

} // namespace

std::string settings_fingerprint(const BatchOptions& options) {
    Hasher hasher;
    hasher.add(version());
    hasher.add(source_digest());
    for (const Resource& built_in : built_in_files()) {
        hasher.add(built_in.text);
    }
    hasher.add(options.report.command);
    hasher.add(name_of(options.report.audience));
    hasher.add(options.report.disclosure == Disclosure::masked ? "masked" : "revealed");
    for (const store::Fact& fact : options.request.facts) {
        hasher.add(fact.kind + "\n" + fact.subject + "\n" + fact.value);
    }
    for (const catalog::DataFile& file : options.request.user_files) {
        hasher.add(file.text);
    }
    return hasher.hex();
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
    Hasher hasher;
    hasher.add(settings);
    for (const fs::path& path : paths) {
        hasher.add(path.lexically_relative(package).generic_string());
        // What a link inside the package leads to is either in it too, or is not read.
        if (path == package ? is_file(path)
                            : platform::look_up(path, platform::Links::kept).kind == platform::Kind::file) {
            const std::optional<std::string> content = content_hash(path);
            if (!content) {
                return {};
            }
            hasher.add(*content);
        }
    }
    return hasher.hex();
}

} // namespace lostrow::output::batch
