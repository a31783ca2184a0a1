#include "lostrow/input/walk.hpp"

#include "input/encoding.hpp"
#include "input/unpacker.hpp"
#include "lostrow/model/text.hpp"
#include "model/paths.hpp"

#include <algorithm>
#include <cerrno>
#include <map>
#include <tuple>

namespace lostrow::input {
namespace {

namespace fs = std::filesystem;
using platform::Kind;

constexpr std::string_view standard_input_name = "stdin";

struct Argument {
    std::string typed;
    fs::path path; ///< Absolute, so that `.` and `logs/` have names. Empty for standard input.
    std::string name;
};

std::string last_components(const Argument& argument, std::size_t count) {
    if (argument.typed == "-") {
        return std::string(standard_input_name);
    }
    std::vector<std::string> parts;
    for (const fs::path& part : argument.path.relative_path()) {
        parts.push_back(printable_name(part.string()));
    }
    parts.erase(parts.begin(), parts.end() - static_cast<std::ptrdiff_t>(std::min(count, parts.size())));
    return parts.empty() ? argument.typed : join(parts, "/");
}

/// In name order, each once. Arguments that would share a name take more of their paths.
std::vector<Argument> named_arguments(const std::vector<std::string>& paths) {
    std::map<fs::path, Argument> by_path;
    for (const std::string& typed : paths) {
        const fs::path path = typed == "-" ? fs::path() : platform::full_path(typed);
        by_path.try_emplace(typed == "-" ? fs::path(typed) : path, Argument{typed, path});
    }
    std::vector<Argument> named;
    for (std::size_t count = 1; !by_path.empty(); ++count) {
        std::map<std::string, int> uses;
        for (auto& [path, argument] : by_path) {
            argument.name = last_components(argument, count);
            ++uses[argument.name];
        }
        std::erase_if(by_path, [&](const auto& entry) {
            const Argument& argument = entry.second;
            const bool settled = uses[argument.name] == 1 || argument.name == last_components(argument, count + 1);
            if (settled) {
                named.push_back(argument);
            }
            return settled;
        });
    }
    std::ranges::sort(named, {}, [](const Argument& argument) { return std::tie(argument.name, argument.path); });
    return named;
}

/// One thing found on disk: a file to read, or the reason why it will not be.
struct Found {
    std::string name;
    std::string path; ///< `-` is standard input.
    bool is_regular = false;
    std::int64_t size = 0;
    std::string skipped;
    std::error_code error;
};

class Finder {
public:
    explicit Finder(const std::vector<std::string>& own_files) : own_files_(own_files.begin(), own_files.end()) {}

    /// What the user names is read whatever it is, so a link is followed and `<(command)` works.
    void add_argument(const Argument& argument) {
        const platform::Entry entry =
            argument.typed == "-" ? platform::Entry{Kind::other} : platform::look_up(argument.typed);
        if (entry.error) {
            found_.push_back({.name = argument.name, .error = entry.error});
        } else if (entry.kind == Kind::folder) {
            add_folder(argument);
        } else if (entry.kind != Kind::file) {
            found_.push_back({.name = argument.name, .path = argument.typed});
        } else if (is_own(argument.typed)) {
            found_.push_back({.name = argument.name, .skipped = "the case file itself"});
        } else {
            found_.push_back({argument.name, argument.typed, true, entry.size});
        }
    }

    const std::vector<Found>& found() const { return found_; }

private:
    bool is_own(const fs::path& path) const {
        return std::ranges::any_of(own_files_, [&](const fs::path& own) {
            return equals_ignoring_case(own.filename().string(), path.filename().string()) &&
                   platform::is_same_file(own, path);
        });
    }

    void add_folder(const Argument& argument) {
        const std::size_t before = found_.size();
        add_entries(argument.name, argument.typed, argument.typed);
        if (found_.size() == before) {
            found_.push_back({.name = argument.name, .skipped = "a folder with no files in it"});
        }
    }

    void add_entries(const std::string& name, const fs::path& folder, const fs::path& root) {
        std::error_code error;
        const std::vector<fs::path> paths = platform::entries_of(folder, error);
        if (error) {
            found_.push_back({.name = name, .error = error});
        }
        for (const fs::path& path : paths) {
            const std::string entry_name = name + "/" + printable_name(path.filename().string());
            const platform::Entry entry = platform::look_up(path, platform::Links::kept);
            if (entry.kind == Kind::link) {
                found_.push_back({.name = entry_name, .skipped = why_link_is_skipped(path, root)});
            } else if (entry.kind == Kind::folder) {
                add_entries(entry_name, path, root);
            } else if (entry.kind != Kind::file) {
                found_.push_back({.name = entry_name, .skipped = "not a regular file", .error = entry.error});
            } else if (!is_own(path)) {
                found_.push_back({entry_name, path.string(), true, entry.size});
            }
        }
    }

    static std::string why_link_is_skipped(const fs::path& link, const fs::path& root) {
        if (!is_there(link)) {
            return "a link that leads nowhere";
        }
        std::error_code error;
        const fs::path inside = platform::real_path(link, error).lexically_relative(platform::real_path(root, error));
        return inside.empty() || *inside.begin() == ".."
                   ? "a link that leads outside the folder; name it as an input to read it"
                   : "a link to something else in the folder";
    }

    std::vector<fs::path> own_files_;
    std::vector<Found> found_;
};

Problem cannot_open(const std::string& name, int error) {
    if (error == EBUSY) {
        return {"cannot open it: another program has it open, and lets no other read it",
                "close that program, or ask for a copy of the file", name};
    }
    return {"cannot open it: " + system_reason(error),
            error == EACCES ? "check its permissions" : "check the name, and the folder that you are in", name};
}

} // namespace

void walk(const std::vector<std::string>& paths, const Limits& limits, Visitor& visitor,
          const std::vector<std::string>& own_files) {
    Finder finder(own_files);
    for (const Argument& argument : named_arguments(paths)) {
        finder.add_argument(argument);
    }
    std::int64_t total = 0;
    bool total_is_known = true;
    for (const Found& found : finder.found()) {
        total += found.size;
        total_is_known = total_is_known && (found.is_regular || found.path.empty());
    }
    std::int64_t done = 0;
    for (const Found& found : finder.found()) {
        std::int64_t size = found.size;
        const auto progress = [&](std::int64_t read) {
            size = found.is_regular ? size : read;
            visitor.progress(done + std::min(read, size), total_is_known ? total : 0);
        };
        if (found.error) {
            visitor.failed(cannot_open(found.name, found.error.value()));
        } else if (!found.skipped.empty()) {
            visitor.skipped(found.name, found.skipped);
        } else if (auto file =
                       found.path == "-" ? platform::open_standard_input() : platform::open_to_read(found.path)) {
            FileStream stream(std::move(file), found.is_regular);
            Unpacker(limits, visitor, progress).visit(found.name, stream);
        } else {
            visitor.failed(cannot_open(found.name, errno));
        }
        done += size;
    }
}

void walk_memory(const std::string& name, std::string_view bytes, const Limits& limits, Visitor& visitor) {
    MemoryStream stream(bytes);
    Unpacker(limits, visitor).visit(name, stream);
}

} // namespace lostrow::input
