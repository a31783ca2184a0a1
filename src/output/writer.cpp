#include "lostrow/output/writer.hpp"

#include "lostrow/model/error.hpp"
#include "model/paths.hpp"

#include <cerrno>
#include <filesystem>

namespace lostrow::output {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

[[noreturn]] void fail_stream_write() {
    const std::error_code cause = last_error();
    if (platform::was_pipe_closed()) {
        throw PipeClosed();
    }
    throw Error("cannot write the output: " + cause.message(), "it is incomplete; check where it is redirected to");
}

std::error_code write_and_close(std::FILE* file, std::string_view content) {
    if (file == nullptr) {
        return last_error();
    }
    const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                         std::fflush(file) == 0 && platform::sync_to_disk(file);
    const std::error_code cause = written ? std::error_code() : last_error();
    return std::fclose(file) != 0 && !cause ? last_error() : cause;
}

/// Creates a file of a new name beside `target`, where a rename is atomic.
std::FILE* create_draft(const fs::path& target, fs::path& draft) {
    for (int attempt = 0;; ++attempt) {
        draft = target.parent_path() / (".lostrow-" + std::to_string(attempt) + ".part");
        std::FILE* file = platform::open_to_write(draft, platform::Writing::new_file).release();
        if (file != nullptr || errno != EEXIST) {
            return file;
        }
    }
}

std::error_code replace_file(const fs::path& target, std::string_view content) {
    fs::path draft;
    std::FILE* file = create_draft(target, draft);
    if (file == nullptr) {
        return last_error();
    }
    platform::copy_permissions(target, draft);
    std::error_code cause = write_and_close(file, content);
    if (!cause) {
        cause = platform::move_over(draft, target);
    }
    if (cause) {
        platform::remove_file(draft);
    }
    return cause;
}

} // namespace

void Writer::write(std::string_view text) {
    if (text_ != nullptr) {
        text_->append(text);
    } else if (!platform::write_text(stream_, text)) {
        fail_stream_write();
    }
}

void Writer::line(std::string_view text) {
    write(text);
    write("\n");
}

void Writer::flush() {
    if (stream_ != nullptr && std::fflush(stream_) != 0) {
        fail_stream_write();
    }
}

void survive_failed_writes() {
    platform::ignore_write_signals();
}

void write_whole_file(const std::string& path, std::string_view content) {
    std::error_code cause;
    if (is_there(path) && !is_file(path)) {
        // A pipe or a device is written to, never replaced.
        cause = write_and_close(platform::open_to_write(path, platform::Writing::over_any).release(), content);
    } else if (const fs::path target = platform::real_path(path, cause); !cause) {
        cause = replace_file(target, content);
    }
    if (cause) {
        throw Error("cannot write " + path + ": " + cause.message(),
                    "check that its folder exists, is writable and has room");
    }
}

} // namespace lostrow::output
