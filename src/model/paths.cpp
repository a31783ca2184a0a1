#include "model/paths.hpp"

#include "lostrow/model/text.hpp"
#include "model/unicode.hpp"

#include <algorithm>
#include <array>

namespace lostrow {
namespace {

using platform::Path;

std::vector<Path> paths_like(const Path& pattern) {
    if (is_there(pattern) || pattern.empty()) {
        return {pattern};
    }
    if (pattern.string().find_first_of("*?") == std::string::npos || pattern == pattern.parent_path()) {
        return {};
    }
    if (!pattern.has_filename()) {
        return paths_like(pattern.parent_path());
    }
    const std::string wanted = unicode::fold_case(pattern.filename().string());
    std::vector<Path> found;
    for (const Path& folder : paths_like(pattern.parent_path())) {
        std::error_code unlisted;
        for (const Path& entry : platform::entries_of(folder.empty() ? "." : folder, unlisted)) {
            const std::string name = unicode::fold_case(entry.filename().string());
            if ((!name.starts_with('.') || wanted.starts_with('.')) && glob_matches(wanted, name)) {
                found.push_back(folder / entry.filename());
            }
        }
    }
    return found;
}

} // namespace

std::vector<Path> paths_below(const Path& folder, std::error_code& error) {
    std::vector<Path> all;
    for (const Path& entry : platform::entries_of(folder, error)) {
        all.push_back(entry);
        if (!error && platform::look_up(entry, platform::Links::kept).kind == platform::Kind::folder) {
            std::ranges::move(paths_below(entry, error), std::back_inserter(all));
        }
    }
    return all;
}

std::vector<std::string> expand_wildcards(const std::string& typed) {
    std::vector<std::string> names;
    for (const Path& path : paths_like(typed)) {
        names.push_back(path.string());
    }
    return names.empty() ? std::vector{typed} : names;
}

std::optional<std::string> read_file(const Path& path, std::size_t most) {
    const platform::File file = is_file(path) ? platform::open_to_read(path) : nullptr;
    std::string text;
    std::array<char, 16384> buffer{};
    while (file && text.size() < most && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        text.append(buffer.data(),
                    std::fread(buffer.data(), 1, std::min(buffer.size(), most - text.size()), file.get()));
    }
    return file && std::ferror(file.get()) == 0 ? std::optional(std::move(text)) : std::nullopt;
}

} // namespace lostrow
