#pragma once

#include "model/platform.hpp"

#include <optional>

/// What is the same on every system, given platform.hpp.
namespace lostrow {

inline bool is_file(const platform::Path& path) {
    return platform::look_up(path).kind == platform::Kind::file;
}
inline bool is_folder(const platform::Path& path) {
    return platform::look_up(path).kind == platform::Kind::folder;
}
inline bool is_there(const platform::Path& path) {
    return platform::look_up(path).kind != platform::Kind::none;
}

/// Everything in the folder and below it, each folder before what it holds. No link is followed.
std::vector<platform::Path> paths_below(const platform::Path& folder, std::error_code& error);

/// The paths that `*` and `?` stand for, in any part and ignoring case. As in a shell, they match no leading dot.
/// A name that is there, or that matches nothing, stands for itself.
std::vector<std::string> expand_wildcards(const std::string& typed);

/// Up to `most` bytes. Nothing if it is no file, or cannot be read.
std::optional<std::string> read_file(const platform::Path& path, std::size_t most = std::string::npos);

} // namespace lostrow
