#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

/// The calls that standard C++ lacks, or that it gets wrong on Windows, where it knows no long paths, shares or links.
/// The folder platform has them for each system. Names are UTF-8, and a fault is always one of `errno`'s.
namespace lostrow::platform {

using Path = std::filesystem::path;

struct FileCloser {
    void operator()(std::FILE* file) const;
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Unbuffered and binary, even if another program is writing it. Null on failure, with the cause in `errno`.
File open_to_read(const Path& path);
/// Closing it leaves the process's own standard input open.
File open_standard_input();
/// In the temporary folder and private. Nothing is left, however the process ends.
File open_scratch();
/// The new ones fail with EEXIST if the name is taken.
enum class Writing : std::uint8_t { over_any, new_file, new_private_file };
File open_to_write(const Path& path, Writing writing);

/// For a pipe that whoever started us left non-blocking.
void wait_until_readable(std::FILE* file);
/// `fseek` for files of any size. The new position, or -1.
std::int64_t seek(std::FILE* file, std::int64_t offset, int whence);
/// Waits until the file's bytes are on the disk. False, with `errno` set, if they are not.
bool sync_to_disk(std::FILE* stream);
/// Whether the write that has just failed did so because nobody reads the pipe any more.
bool was_pipe_closed();

enum class Kind : std::uint8_t { none, file, folder, link, other };
enum class Links : std::uint8_t { followed, kept };
struct Entry {
    Kind kind = Kind::none;
    std::int64_t size = 0;
    std::error_code error; ///< Why it is `none`.
};
Entry look_up(const Path& path, Links links = Links::followed);
/// Each is `folder` and a name, in the order of their bytes.
std::vector<Path> entries_of(const Path& folder, std::error_code& error);
bool is_same_file(const Path& one, const Path& other);
/// Absolute, with no `..` and no separator at its end. Links stay as they are.
Path full_path(const Path& path);
/// The same with links followed, as far as it exists.
Path real_path(const Path& path, std::error_code& error);

std::error_code create_folders(const Path& path);
/// Gives a file that is to replace `old` the same readers.
void copy_permissions(const Path& old, const Path& replacement);
std::error_code move_over(const Path& from, const Path& to);
void remove_file(const Path& path);

/// The name by which SQLite can open the file.
std::string database_name(const std::string& path);
/// A call of SQLite's to the system, and what to call instead so that its journals and temporary files are private.
struct SystemCall {
    const char* name;
    void (*replacement)();
};
std::vector<SystemCall> private_database_calls();

/// `fwrite` for UTF-8, which a console may not take as it is. False, with `errno` set, if it failed.
bool write_text(std::FILE* stream, std::string_view text);
/// Whether it shows colours, and can write a line again.
bool is_terminal(std::FILE* stream);
/// 0 if it is no terminal, or does not say.
std::size_t terminal_width(std::FILE* stream);
/// For `main` alone, before anything else. Gives the arguments, without the program's name.
std::vector<std::string> start_process(int argc, char** argv);
void ignore_write_signals();
/// Whether a desktop started us in a window that closes when we end, as when files are dropped on the program.
bool has_own_window();
/// With the program that the desktop has for its kind. False if there is none.
bool open_on_desktop(const Path& path);

#ifdef _WIN32
/// In UTF-8 if the code page lacks any of its letters.
std::string in_code_page_or_utf8(std::wstring_view text, unsigned code_page);
#endif

/// While it lives, C libraries on this thread take text to be UTF-8, whatever the host's locale.
class Utf8Locale {
public:
    Utf8Locale();
    ~Utf8Locale(); // NOLINT(performance-trivially-destructible): only on Windows.
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;

private:
    void* previous_ = nullptr;
};

} // namespace lostrow::platform
