#include "input/stream.hpp"

#include "lostrow/model/text.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

namespace lostrow::input {
namespace {

constexpr std::size_t spool_memory_bytes = std::size_t{4} << 20;

std::int64_t position_after_seek(std::int64_t at, std::int64_t size, std::int64_t offset, int whence) {
    const std::int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? at : size;
    return offset < -base ? -1 : base + std::min(offset, size - base);
}

[[noreturn]] void refuse_scratch() {
    throw Error("cannot use a scratch file: " + system_reason(errno),
                "free some space in the temporary folder, or set TMPDIR to another");
}

} // namespace

Error past_limit(const std::string& what, std::string_view limit) {
    return {what + ", so reading stopped there", "if the file is sound, raise --limit " + std::string(limit) + "=N"};
}

std::string system_reason(int error) {
    std::string reason = std::generic_category().message(error);
    reason[0] = to_lower(reason[0]);
    return reason;
}

std::size_t FileStream::read(char* into, std::size_t size) {
    std::size_t got = 0;
    while (got == 0 && error_ == 0 && std::feof(file_.get()) == 0) {
        got = std::fread(into, 1, size, file_.get());
        if (std::ferror(file_.get()) != 0) {
            error_ = errno == EINTR || errno == EAGAIN ? 0 : errno;
            std::clearerr(file_.get());
            if (error_ == 0) {
                platform::wait_until_readable(file_.get());
            }
        }
    }
    if (got == 0 && error_ != 0) {
        throw Error("reading failed: " + system_reason(error_), "copy the file to a local disk, and try again");
    }
    return got;
}

std::int64_t FileStream::seek(std::int64_t offset, int whence) {
    return platform::seek(file_.get(), offset, whence);
}

std::size_t MemoryStream::read(char* into, std::size_t size) {
    const std::size_t got = bytes_.copy(into, size, at_);
    at_ += got;
    return got;
}

std::int64_t MemoryStream::seek(std::int64_t offset, int whence) {
    const std::int64_t at = position_after_seek(static_cast<std::int64_t>(at_), std::ssize(bytes_), offset, whence);
    at_ = at < 0 ? at_ : static_cast<std::size_t>(at);
    return at;
}

void Spool::append(std::string_view bytes) {
    if (memory_.size() + bytes.size() > spool_memory_bytes) {
        spill();
    }
    memory_.append(bytes);
    size_ += std::ssize(bytes);
}

void Spool::spill() {
    if (!file_) {
        file_ = platform::open_scratch();
    }
    if (!file_ || platform::seek(file_.get(), size_ - std::ssize(memory_), SEEK_SET) < 0 ||
        std::fwrite(memory_.data(), 1, memory_.size(), file_.get()) != memory_.size()) {
        refuse_scratch();
    }
    memory_.clear();
}

std::size_t Spool::read(char* into, std::size_t size) {
    const std::int64_t on_disk = size_ - std::ssize(memory_);
    if (at_ >= on_disk) {
        size = memory_.copy(into, size, static_cast<std::size_t>(at_ - on_disk));
    } else {
        size = std::min(size, static_cast<std::size_t>(on_disk - at_));
        if (platform::seek(file_.get(), at_, SEEK_SET) < 0 || std::fread(into, 1, size, file_.get()) != size) {
            refuse_scratch();
        }
    }
    at_ += static_cast<std::int64_t>(size);
    return size;
}

std::int64_t Spool::seek(std::int64_t offset, int whence) {
    const std::int64_t at = position_after_seek(at_, size_, offset, whence);
    at_ = at < 0 ? at_ : at;
    return at;
}

Source::Source(Stream& stream, std::function<void(std::size_t)> count) : stream_(stream), count_(std::move(count)) {
    fill();
}

void Source::fill() {
    const std::size_t kept = filled_;
    taken_ = false;
    if (ended_ || failure_) {
        return;
    }
    try {
        while (filled_ < chunk_bytes && !ended_) {
            const std::size_t got = stream_.read(buffer_.get() + filled_, chunk_bytes - filled_);
            filled_ += got;
            ended_ = got == 0;
        }
        count_(filled_ - kept);
    } catch (const Error& error) {
        failure_ = error.problem();
    }
}

void Source::drop_from_head(std::size_t bytes) {
    filled_ -= bytes;
    std::memmove(buffer_.get(), buffer_.get() + bytes, filled_);
    fill();
}

std::string_view Source::next() {
    if (taken_) {
        filled_ = 0;
        fill();
    }
    taken_ = true;
    if (filled_ == 0 && failure_) {
        throw Error(*failure_);
    }
    return head();
}

std::string_view Source::next_slice() {
    constexpr std::size_t slice_bytes = 8 << 10;
    unsliced_ = unsliced_.empty() ? next() : unsliced_;
    const std::string_view slice = unsliced_.substr(0, slice_bytes);
    unsliced_.remove_prefix(slice.size());
    bytes_in_slices_ += std::ssize(slice);
    return slice;
}

std::int64_t Source::seek(std::int64_t offset, int whence) {
    const auto unread = static_cast<std::int64_t>(whence != SEEK_CUR ? 0 : taken_ ? unsliced_.size() : filled_);
    unsliced_ = {};
    taken_ = true;
    ended_ = false;
    return stream_.seek(offset - unread, whence);
}

} // namespace lostrow::input
