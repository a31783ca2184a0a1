#include "model/platform.hpp"
#include "model/platform/windows_calls.hpp"

#include <fcntl.h>
#include <sddl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <optional>
#include <tuple>

namespace lostrow::platform {
namespace {

constexpr std::wstring_view long_prefix = LR"(\\?\)";
constexpr std::wstring_view long_share_prefix = LR"(\\?\UNC\)";
constexpr std::wstring_view device_prefix = LR"(\\.\)";
constexpr DWORD shared_with_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr DWORD longest_path = 32768;

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Also sets `errno`.
std::error_code last_fault() {
    const DWORD code = GetLastError();
    switch (code) {
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: errno = ENOENT; break;
    case ERROR_DIRECTORY: errno = ENOTDIR; break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: errno = EBUSY; break;
    default:
        const std::error_condition known = std::system_category().default_error_condition(static_cast<int>(code));
        errno = known.category() == std::generic_category() ? known.value() : EIO;
    }
    return {errno, std::generic_category()};
}

Path without_long_prefix(std::wstring_view path) {
    if (path.starts_with(long_share_prefix)) {
        return LR"(\\)" + std::wstring(path.substr(long_share_prefix.size()));
    }
    return path.substr(path.starts_with(long_prefix) ? long_prefix.size() : 0);
}

/// In the form that may be longer than 260 characters.
std::wstring long_name(const Path& path) {
    std::wstring full = full_path(path).native();
    if (full.empty() || full.starts_with(device_prefix)) {
        return full;
    }
    return full.starts_with(LR"(\\)") ? std::wstring(long_share_prefix) + full.substr(2)
                                      : std::wstring(long_prefix) + full;
}

/// For this user alone, with nothing inherited from the folder.
SECURITY_ATTRIBUTES* private_access() {
    static SECURITY_ATTRIBUTES access = [] {
        HANDLE token = nullptr;
        OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
        const Handle closed_later(token);
        std::array<TOKEN_USER, 8> user{}; // The id itself follows the first.
        DWORD size = 0;
        wchar_t* id = nullptr;
        SECURITY_ATTRIBUTES made{sizeof made, nullptr, FALSE};
        if (GetTokenInformation(token, TokenUser, user.data(), sizeof user, &size) != 0 &&
            ConvertSidToStringSidW(user[0].User.Sid, &id) != 0) {
            ConvertStringSecurityDescriptorToSecurityDescriptorW((L"D:P(A;;FA;;;" + std::wstring(id) + L")").c_str(),
                                                                 SDDL_REVISION_1, &made.lpSecurityDescriptor, nullptr);
            LocalFree(id);
        }
        return made;
    }();
    return &access;
}

HANDLE WINAPI create_private(LPCWSTR name, DWORD access, DWORD sharing, SECURITY_ATTRIBUTES* /*unset*/, DWORD creation,
                             DWORD flags, HANDLE model) {
    return CreateFileW(name, access, sharing, private_access(), creation, flags, model);
}

Handle open_handle(const Path& path, DWORD access, DWORD creation, DWORD flags,
                   SECURITY_ATTRIBUTES* readers = nullptr) {
    HANDLE handle = CreateFileW(long_name(path).c_str(), access, shared_with_all, readers, creation, flags, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        errno = last_fault().value();
    }
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// To ask about it, which no other program can forbid.
Handle open_to_ask(const Path& path, DWORD flags = 0) {
    return open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags);
}

File stream_of(int descriptor, const char* mode) {
    return File(descriptor < 0 ? nullptr : _fdopen(descriptor, mode));
}

File stream_of(Handle handle, const char* mode) {
    return stream_of(handle ? _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.release()), _O_BINARY) : -1, mode);
}

File unbuffered(File file) {
    if (file) {
        std::setvbuf(file.get(), nullptr, _IONBF, 0);
    }
    return file;
}

} // namespace

void FileCloser::operator()(std::FILE* file) const {
    std::fclose(file);
}

File open_to_read(const Path& path) {
    return unbuffered(stream_of(open_handle(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN), "rb"));
}

File open_standard_input() {
    return unbuffered(stream_of(_dup(_fileno(stdin)), "r")); // In the mode that start_process chose.
}

File open_scratch() {
    static std::atomic<unsigned> count = 0;
    std::array<wchar_t, MAX_PATH + 1> folder{};
    GetTempPathW(folder.size(), folder.data());
    while (true) {
        const std::string name = "lostrow-" + std::to_string(GetCurrentProcessId()) + "-" + std::to_string(++count);
        Handle handle = open_handle(Path(folder.data()) / name, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, private_access());
        if (handle || errno != EEXIST) {
            return unbuffered(stream_of(std::move(handle), "w+b"));
        }
    }
}

File open_to_write(const Path& path, Writing writing) {
    return stream_of(open_handle(path, GENERIC_WRITE, writing == Writing::over_any ? CREATE_ALWAYS : CREATE_NEW, 0,
                                 writing == Writing::new_private_file ? private_access() : nullptr),
                     "wb");
}

void wait_until_readable(std::FILE* /*file*/) {} // Reading a pipe always waits here.

std::int64_t seek(std::FILE* file, std::int64_t offset, int whence) {
    std::clearerr(file); // MinGW's own seek leaves the mark of the file's end.
    return _fseeki64(file, offset, whence) == 0 ? _ftelli64(file) : -1;
}

bool sync_to_disk(std::FILE* stream) {
    auto* const handle = handle_of(stream);
    return GetFileType(handle) != FILE_TYPE_DISK || FlushFileBuffers(handle) != 0 || !last_fault();
}

bool was_pipe_closed() {
    return errno == EPIPE || _doserrno == ERROR_NO_DATA || _doserrno == ERROR_PIPE_NOT_CONNECTED;
}

Entry look_up(const Path& path, Links links) {
    if (full_path(path).native().starts_with(device_prefix)) {
        return {Kind::other}; // Opening a pipe to ask about it would use it up.
    }
    const Handle handle = open_to_ask(path, links == Links::kept ? FILE_FLAG_OPEN_REPARSE_POINT : 0);
    if (!handle) {
        return {.error = {errno, std::generic_category()}};
    }
    BY_HANDLE_FILE_INFORMATION about{};
    if (GetFileType(handle.get()) != FILE_TYPE_DISK || GetFileInformationByHandle(handle.get(), &about) == 0) {
        return {Kind::other};
    }
    // A file that is kept in the cloud is a reparse point too, and no link.
    if (FILE_ATTRIBUTE_TAG_INFO tag{};
        links == Links::kept && (about.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
        GetFileInformationByHandleEx(handle.get(), FileAttributeTagInfo, &tag, sizeof tag) != 0 &&
        IsReparseTagNameSurrogate(tag.ReparseTag)) {
        return {Kind::link};
    }
    if ((about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
        return {Kind::folder};
    }
    return {Kind::file, (std::int64_t{about.nFileSizeHigh} << 32) + about.nFileSizeLow};
}

std::vector<Path> entries_of(const Path& folder, std::error_code& error) {
    WIN32_FIND_DATAW found{};
    HANDLE search = FindFirstFileW(long_name(full_path(folder) / "*").c_str(), &found);
    std::vector<std::string> names;
    for (bool has_more = search != INVALID_HANDLE_VALUE; has_more; has_more = FindNextFileW(search, &found) != 0) {
        if (const std::wstring_view name = found.cFileName; name != L"." && name != L"..") {
            names.push_back(utf8_of(name));
        }
    }
    const bool is_whole = GetLastError() == ERROR_NO_MORE_FILES || GetLastError() == ERROR_FILE_NOT_FOUND;
    error = is_whole ? std::error_code() : last_fault();
    FindClose(search);
    std::ranges::sort(names);
    std::vector<Path> entries;
    std::ranges::transform(names, std::back_inserter(entries), [&](const std::string& name) { return folder / name; });
    return entries;
}

bool is_same_file(const Path& one, const Path& other) {
    const auto identity = [](const Path& path) -> std::optional<std::array<DWORD, 3>> {
        const Handle handle = look_up(path).kind == Kind::other ? nullptr : open_to_ask(path);
        BY_HANDLE_FILE_INFORMATION about{};
        if (!handle || GetFileInformationByHandle(handle.get(), &about) == 0) {
            return std::nullopt;
        }
        return std::array{about.dwVolumeSerialNumber, about.nFileIndexHigh, about.nFileIndexLow};
    };
    const auto first = identity(one);
    return first && first == identity(other);
}

Path full_path(const Path& path) {
    std::wstring full(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
    full.resize(full.empty() ? 0
                             : GetFullPathNameW(path.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
    if (full.ends_with(L'\\') && !full.ends_with(LR"(:\)")) {
        full.pop_back();
    }
    return without_long_prefix(full);
}

Path real_path(const Path& path, std::error_code& error) {
    error.clear();
    const Path full = full_path(path);
    const Handle handle = open_to_ask(full);
    if (!handle) {
        return full.has_relative_path() ? real_path(full.parent_path(), error) / full.filename() : full;
    }
    std::wstring real(longest_path, L'\0');
    real.resize(GetFinalPathNameByHandleW(handle.get(), real.data(), longest_path, 0));
    return real.empty() ? full : without_long_prefix(real); // Some drives cannot say.
}

std::error_code create_folders(const Path& path) {
    const Path full = full_path(path);
    if (look_up(full).kind == Kind::folder) {
        return {};
    }
    if (full.has_relative_path()) {
        std::ignore = create_folders(full.parent_path()); // If that fails, so does the next.
    }
    if (CreateDirectoryW(long_name(full).c_str(), nullptr) != 0) {
        return {};
    }
    const std::error_code fault = last_fault();
    return look_up(full).kind == Kind::folder ? std::error_code() : fault; // Another process may have made it.
}

void copy_permissions(const Path& old, const Path& replacement) {
    DWORD size = 0;
    GetFileSecurityW(long_name(old).c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    std::vector<char> access(size);
    if (size > 0 &&
        GetFileSecurityW(long_name(old).c_str(), DACL_SECURITY_INFORMATION, access.data(), size, &size) != 0) {
        SetFileSecurityW(long_name(replacement).c_str(), DACL_SECURITY_INFORMATION, access.data());
    }
}

std::error_code move_over(const Path& from, const Path& to) {
    const bool moved = MoveFileExW(long_name(from).c_str(), long_name(to).c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
    return moved ? std::error_code() : last_fault();
}

void remove_file(const Path& path) {
    DeleteFileW(long_name(path).c_str());
}

std::string database_name(const std::string& path) {
    return utf8_of(long_name(path));
}

std::vector<SystemCall> private_database_calls() {
    return {{"CreateFileW", reinterpret_cast<void (*)()>(create_private)}};
}

} // namespace lostrow::platform
