#pragma once

#include <filesystem>
#include <random>

namespace lostrow::test {

/// Empty at first, and gone at the end.
class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directory(path_); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / ("lostrow-test-" + std::to_string(std::random_device()()));
};

} // namespace lostrow::test
