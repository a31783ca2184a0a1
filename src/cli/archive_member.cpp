#include "cli/archive_member.hpp"

#include "lostrow/input/walk.hpp"
#include "model/paths.hpp"

#include <filesystem>

namespace lostrow::cli {
namespace {

/// It is held in memory.
constexpr std::size_t largest_member = std::size_t{64} << 20U;

std::optional<std::filesystem::path> enclosing_file(const std::string& path) {
    for (auto outer = std::filesystem::path(path).parent_path(); outer.has_filename(); outer = outer.parent_path()) {
        if (is_file(outer)) {
            return outer;
        }
    }
    return std::nullopt;
}

class MemberReader final : public input::Visitor {
public:
    explicit MemberReader(std::string ending) : ending_(std::move(ending)) {}

    std::optional<store::Input> member;
    std::optional<Problem> fault; ///< The first. It matters only if it hid the member.

private:
    void file(input::InputFile& file) override {
        if (file.name() != ending_ && !file.name().ends_with("/" + ending_)) {
            return;
        }
        if (member) {
            throw Error(ending_ + " could be " + member->path + " or " + file.name(), "give more of its name");
        }
        std::string bytes;
        file.read_bytes([&](std::string_view chunk) {
            if (bytes.size() + chunk.size() > largest_member) {
                throw Error({.message = "it is too large to read inside its archive",
                             .help = "unpack it, and name the unpacked file",
                             .file = file.name()});
            }
            bytes += chunk;
        });
        member = {.path = file.name(), .content = std::move(bytes)};
    }
    void skipped(const std::string& /*name*/, const std::string& /*reason*/) override {}
    void failed(const Problem& problem) override { fault = fault ? fault : problem; }
    void progress(std::int64_t /*done*/, std::int64_t /*total*/) override {}

    std::string ending_;
};

} // namespace

std::optional<std::string> name_in_archive(const std::string& path) {
    const std::optional<std::filesystem::path> archive = enclosing_file(path);
    if (!archive) {
        return std::nullopt;
    }
    return (archive->filename() / std::filesystem::path(path).lexically_relative(*archive)).generic_string();
}

std::optional<store::Input> read_member(const std::string& path, const std::vector<std::string>& inputs,
                                        const Limits& limits) {
    const std::optional<std::filesystem::path> archive = enclosing_file(path);
    std::vector<std::string> places = archive ? std::vector{archive->string()} : inputs;
    // Standard input and pipes can be read only once.
    std::erase_if(places, [](const std::string& place) { return !is_file(place) && !is_folder(place); });
    MemberReader reader(name_in_archive(path).value_or(std::filesystem::path(path).generic_string()));
    if (!places.empty()) {
        input::walk(places, limits, reader);
    }
    if (archive && !reader.member && reader.fault) {
        throw Error(*reader.fault);
    }
    return std::move(reader.member);
}

} // namespace lostrow::cli
