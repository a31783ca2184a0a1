#include "model/platform.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>

namespace lostrow::platform {
namespace {

namespace fs = std::filesystem;

File adopt_descriptor(int descriptor, const char* mode) {
    File file(descriptor < 0 ? nullptr : fdopen(descriptor, mode));
    if (file) {
        std::setvbuf(file.get(), nullptr, _IONBF, 0);
    } else if (descriptor >= 0) {
        close(descriptor);
    }
    return file;
}

} // namespace

void FileCloser::operator()(std::FILE* file) const {
    std::fclose(file);
}

File open_to_read(const Path& path) {
    return adopt_descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY), "rb");
}

File open_standard_input() {
    return adopt_descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "rb");
}

File open_scratch() {
    std::error_code error;
    std::string path = std::filesystem::temp_directory_path(error) / "lostrow-XXXXXX";
    if (error) {
        errno = error.value();
        return nullptr;
    }
    const int descriptor = mkstemp(path.data());
    if (descriptor >= 0) {
        unlink(path.c_str());
    }
    return adopt_descriptor(descriptor, "w+b");
}

File open_to_write(const Path& path, Writing writing) {
    const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (writing == Writing::over_any ? O_TRUNC : O_EXCL);
    const int descriptor = open(path.c_str(), flags, writing == Writing::new_private_file ? 0600 : 0666);
    return File(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"));
}

void wait_until_readable(std::FILE* file) {
    pollfd wanted{fileno(file), POLLIN, 0};
    poll(&wanted, 1, -1);
}

std::int64_t seek(std::FILE* file, std::int64_t offset, int whence) {
    return fseeko(file, offset, whence) == 0 ? ftello(file) : -1;
}

bool was_pipe_closed() {
    return errno == EPIPE;
}

Entry look_up(const Path& path, Links links) {
    struct stat status{};
    if ((links == Links::followed ? stat(path.c_str(), &status) : lstat(path.c_str(), &status)) != 0) {
        return {.error = {errno, std::generic_category()}};
    }
    switch (status.st_mode & S_IFMT) {
    case S_IFREG: return {Kind::file, status.st_size};
    case S_IFDIR: return {Kind::folder};
    case S_IFLNK: return {Kind::link};
    default: return {Kind::other};
    }
}

std::vector<Path> entries_of(const Path& folder, std::error_code& error) {
    std::vector<Path> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        entries.push_back(entry->path());
    }
    std::ranges::sort(entries, {}, &Path::native);
    return entries;
}

bool is_same_file(const Path& one, const Path& other) {
    std::error_code ignored;
    return fs::equivalent(one, other, ignored);
}

Path full_path(const Path& path) {
    std::error_code ignored;
    const Path full = fs::absolute(path, ignored).lexically_normal();
    return full.has_filename() ? full : full.parent_path();
}

Path real_path(const Path& path, std::error_code& error) {
    return full_path(fs::weakly_canonical(fs::absolute(path, error), error));
}

std::error_code create_folders(const Path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    return error;
}

void copy_permissions(const Path& old, const Path& replacement) {
    std::error_code error; // Some shared drives have no permissions to set.
    if (const fs::file_status status = fs::status(old, error); !error) {
        fs::permissions(replacement, status.permissions(), error);
    }
}

std::error_code move_over(const Path& from, const Path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    return error;
}

void remove_file(const Path& path) {
    unlink(path.c_str());
}

std::string database_name(const std::string& path) {
    // To SQLite, `:memory:` and `file:x` are not file names.
    return path.starts_with(':') || path.starts_with("file:") ? "./" + path : path;
}

std::vector<SystemCall> private_database_calls() {
    return {}; // A journal gets its database's mode, and a temporary file 0600.
}

bool write_text(std::FILE* stream, std::string_view text) {
    return text.empty() || std::fwrite(text.data(), 1, text.size(), stream) == text.size();
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) == 1;
}

std::size_t terminal_width(std::FILE* stream) {
    winsize size{};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

std::vector<std::string> start_process(int argc, char** argv) {
    // With no TZ, the C library looks at the zone's file again for each member of a zip.
    setenv("TZ", ":/etc/localtime", 0); // NOLINT(concurrency-mt-unsafe): no other thread has started.
    return {argv + std::min(argc, 1), argv + argc};
}

void ignore_write_signals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

bool has_own_window() {
    return false;
}

bool open_on_desktop(const Path& /*path*/) {
    return false;
}

bool sync_to_disk(std::FILE* stream) {
    // EINVAL is a pipe, a device or a network share that has nothing to sync.
    return fsync(fileno(stream)) == 0 || errno == EINVAL;
}

Utf8Locale::Utf8Locale() {
    static locale_t utf8 = [] {
        locale_t found = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        return found != nullptr ? found : newlocale(LC_CTYPE_MASK, "en_US.UTF-8", nullptr);
    }();
    previous_ = uselocale(utf8);
}

Utf8Locale::~Utf8Locale() {
    uselocale(static_cast<locale_t>(previous_));
}

} // namespace lostrow::platform
