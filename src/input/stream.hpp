#pragma once

#include "lostrow/model/error.hpp"
#include "model/platform.hpp"

#include <functional>
#include <optional>
#include <string_view>

namespace lostrow::input {

/// Bytes from a file, from memory, or from inside another stream.
class Stream {
public:
    virtual ~Stream() = default;

    /// Some bytes, or 0 at the end. Throws Error.
    virtual std::size_t read(char* into, std::size_t size) = 0;
    virtual bool can_seek() const { return false; }
    /// As `fseek`. The new position, or -1.
    virtual std::int64_t seek(std::int64_t /*offset*/, int /*whence*/) { return -1; }
};

class FileStream final : public Stream {
public:
    FileStream(platform::File file, bool can_seek) : file_(std::move(file)), can_seek_(can_seek) {}

    std::size_t read(char* into, std::size_t size) override;
    bool can_seek() const override { return can_seek_; }
    std::int64_t seek(std::int64_t offset, int whence) override;

private:
    platform::File file_;
    bool can_seek_;
    int error_ = 0;
};

class MemoryStream final : public Stream {
public:
    explicit MemoryStream(std::string_view bytes) : bytes_(bytes) {}

    std::size_t read(char* into, std::size_t size) override;
    bool can_seek() const override { return true; }
    std::int64_t seek(std::int64_t offset, int whence) override;

private:
    std::string_view bytes_;
    std::size_t at_ = 0;
};

/// Bytes that must wait: in memory while they are few, then in a scratch file.
class Spool final : public Stream {
public:
    void append(std::string_view bytes);
    std::int64_t size() const { return size_; }

    std::size_t read(char* into, std::size_t size) override;
    bool can_seek() const override { return true; }
    std::int64_t seek(std::int64_t offset, int whence) override;

private:
    void spill();

    std::string memory_;
    platform::File file_;
    std::int64_t size_ = 0;
    std::int64_t at_ = 0;
};

/// Cuts a stream into chunks of one size, and lets the first be seen before it is taken.
/// A failure is held back until the bytes before it have been taken.
class Source {
public:
    static constexpr std::size_t chunk_bytes = std::size_t{256} << 10;

    /// `count` hears the size of each chunk, and may throw Error to end the reading after it.
    Source(Stream& stream, std::function<void(std::size_t)> count);

    /// The first chunk. Valid until the second `next`.
    std::string_view head() const { return {buffer_.get(), filled_}; }
    bool head_is_all() const { return ended_ && !failure_; }
    /// Takes the first bytes off the head, and reads on to fill it again.
    void drop_from_head(std::size_t bytes);
    /// Empty at the end. Valid until the next call.
    std::string_view next();
    /// The same in smaller pieces, so that it is known how much a decompressor has taken. Use one or the other.
    std::string_view next_slice();
    std::int64_t bytes_in_slices() const { return bytes_in_slices_; }

    /// If its reader finds that it ends too soon, this is why.
    void explain_cut(Problem why) { why_cut_ = std::move(why); }
    const std::optional<Problem>& why_cut() const { return why_cut_; }

    bool can_seek() const { return stream_.can_seek(); }
    std::int64_t seek(std::int64_t offset, int whence);

    const std::optional<Problem>& failure() const { return failure_; }

private:
    void fill();

    Stream& stream_;
    std::function<void(std::size_t)> count_;
    std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(chunk_bytes);
    std::size_t filled_ = 0;
    bool taken_ = false;
    bool ended_ = false;
    std::optional<Problem> failure_;
    std::optional<Problem> why_cut_;
    std::string_view unsliced_;
    std::int64_t bytes_in_slices_ = 0;
};

/// `what` is the excess, and `limit` its name on the command line.
Error past_limit(const std::string& what, std::string_view limit);

/// The system's words for `errno`, to go inside a sentence.
std::string system_reason(int error);

} // namespace lostrow::input
