#include "model/platform.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>

namespace lostrow::platform {
namespace {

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

File open_to_read(const std::filesystem::path& path) {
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

void wait_until_readable(std::FILE* file) {
    pollfd wanted{fileno(file), POLLIN, 0};
    poll(&wanted, 1, -1);
}

std::int64_t seek(std::FILE* file, std::int64_t offset, int whence) {
    return fseeko(file, offset, whence) == 0 ? ftello(file) : -1;
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) == 1;
}

std::size_t terminal_width(std::FILE* stream) {
    winsize size{};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void prepare_process() {
    // With no TZ, the C library looks at the zone's file again for each member of a zip.
    setenv("TZ", ":/etc/localtime", 0); // NOLINT(concurrency-mt-unsafe): no other thread has started.
}

void ignore_write_signals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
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
