#pragma once

#include "lostrow/input/walk.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace lostrow::input {

/// Hands a stream of chunks to a handler that runs a batch behind, on a thread of its own, so that reading goes on
/// meanwhile. What the handler throws comes out of the same later call whether or not there is such a thread.
class Relay {
public:
    explicit Relay(ChunkHandler handle, bool uses_a_thread = true)
        : handle_(std::move(handle)), uses_a_thread_(uses_a_thread) {}
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay();

    /// Chunks are joined, and never cut.
    void add(std::string_view chunk);
    /// Handles the rest, unless the handler has thrown.
    void finish();

private:
    void handle_batch();
    void serve();
    void wait();

    ChunkHandler handle_;
    bool uses_a_thread_;
    std::string gathered_;
    std::string batch_;
    std::exception_ptr fault_;
    std::mutex mutex_;
    std::condition_variable changed_;
    bool has_batch_ = false;
    bool is_stopping_ = false;
    std::thread thread_; ///< Started for the first batch, so a small file needs none.
};

} // namespace lostrow::input
