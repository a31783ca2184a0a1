#include "model/platform.hpp"
#include "model/platform/windows_calls.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <shellapi.h>

#include <array>
#include <cerrno>

namespace lostrow::platform {
namespace {

bool is_console(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0;
}

/// The usual way out runs each library's clean-up while other threads are stopped in the middle of their work.
BOOL WINAPI stop_at_once(DWORD /*signal*/) {
    constexpr UINT interrupted = 130; // As a POSIX shell reports it.
    return TerminateProcess(GetCurrentProcess(), interrupted);
}

bool stdout_is_console = false;
bool stderr_is_console = false;

struct ThreadObject {
    void (*destroy)(void*);
    void* object;
    ThreadObject* earlier;
};
pthread_key_t thread_objects;

/// MinGW frees a thread's `thread_local` objects before it destroys them (GCC's bug 83562). Keys are cleaned up in the
/// order of their making, so this one comes first.
[[gnu::constructor(101)]] void prepare_thread_objects() {
    pthread_key_create(&thread_objects, [](void* latest) {
        for (std::unique_ptr<ThreadObject> one(static_cast<ThreadObject*>(latest)); one; one.reset(one->earlier)) {
            one->destroy(one->object);
        }
    });
}

} // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chooses this name.
extern "C" int __wrap___cxa_thread_atexit(void (*destroy)(void*), void* object, void* /*library*/) {
    auto* const earlier = static_cast<ThreadObject*>(pthread_getspecific(thread_objects));
    return pthread_setspecific(thread_objects, new ThreadObject{destroy, object, earlier});
}

bool write_text(std::FILE* stream, std::string_view text) {
    if (text.empty() || !((stream == stdout && stdout_is_console) || (stream == stderr && stderr_is_console))) {
        return text.empty() || std::fwrite(text.data(), 1, text.size(), stream) == text.size();
    }
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    const int length = MultiByteToWideChar(CP_UTF8, 0, std::to_address(text.begin()), size, wide.data(), size);
    DWORD written = 0;
    errno = EIO;
    return WriteConsoleW(handle_of(stream), wide.data(), static_cast<DWORD>(length), &written, nullptr) != 0;
}

bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0 &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t terminal_width(std::FILE* stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    return GetConsoleScreenBufferInfo(handle_of(stream), &screen) != 0
               ? static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left + 1)
               : 0;
}

std::vector<std::string> start_process(int /*argc*/, char** /*argv*/) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if (!is_console(stdin)) { // There, Ctrl-Z must still end the text.
        _setmode(_fileno(stdin), _O_BINARY);
    }
    stdout_is_console = is_console(stdout);
    stderr_is_console = is_console(stderr);
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    SetConsoleCtrlHandler(stop_at_once, TRUE);
    // `argv` is in the system's code page, which lacks most letters.
    int count = 0;
    wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) {
        arguments.push_back(utf8_of(words[i]));
    }
    LocalFree(static_cast<void*>(words));
    return arguments;
}

void ignore_write_signals() {} // There are none.

bool has_own_window() {
    std::array<DWORD, 2> processes{};
    return is_console(stdout) && is_console(stdin) && GetConsoleProcessList(processes.data(), processes.size()) == 1;
}

bool open_on_desktop(const Path& path) {
    constexpr std::intptr_t last_error_code = 32;
    return reinterpret_cast<std::intptr_t>(
               ShellExecuteW(nullptr, nullptr, path.c_str(), nullptr, nullptr, SW_SHOWNORMAL)) > last_error_code;
}

std::string in_code_page_or_utf8(std::wstring_view text, unsigned code_page) {
    std::string bytes(text.size(), '\0');
    BOOL lacks_some = FALSE;
    const int size = static_cast<int>(text.size());
    const int made = WideCharToMultiByte(code_page, WC_NO_BEST_FIT_CHARS, std::to_address(text.begin()), size,
                                         bytes.data(), size, nullptr, &lacks_some);
    return made == size && lacks_some == FALSE ? bytes : utf8_of(text);
}

// Libraries give names in UTF-16 here.
Utf8Locale::Utf8Locale() = default;
Utf8Locale::~Utf8Locale() = default;

} // namespace lostrow::platform
