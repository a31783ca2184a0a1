#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>

/// The calls that standard C++ lacks. A port to another system starts, and should end, in platform.cpp.
namespace lostrow::platform {

struct FileCloser {
    void operator()(std::FILE* file) const;
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Unbuffered and binary. Null on failure, with the cause in `errno`.
File open_to_read(const std::filesystem::path& path);
/// Closing it leaves the process's own standard input open.
File open_standard_input();
/// In the temporary folder, private and without a name, so that nothing is left however the process ends.
File open_scratch();
/// For a pipe that whoever started us left non-blocking.
void wait_until_readable(std::FILE* file);
/// `fseek` for files of any size. The new position, or -1.
std::int64_t seek(std::FILE* file, std::int64_t offset, int whence);

bool is_terminal(std::FILE* stream);
/// 0 if it is no terminal, or does not say.
std::size_t terminal_width(std::FILE* stream);
/// For `main` alone, before anything else.
void prepare_process();
void ignore_write_signals();
/// Waits until the file's bytes are on the disk. False, with `errno` set, if they are not.
bool sync_to_disk(std::FILE* stream);

/// While it lives, C libraries on this thread take text to be UTF-8, whatever the host's locale.
class Utf8Locale {
public:
    Utf8Locale();
    ~Utf8Locale();
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;

private:
    void* previous_ = nullptr;
};

} // namespace lostrow::platform
