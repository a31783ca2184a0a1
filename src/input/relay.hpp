#pragma once

#include "lostrow/input/walk.hpp"

#include <future>

namespace lostrow::input {

/// Hands a stream of chunks to a handler that runs a batch behind, on a thread of its own, so that reading goes on
/// meanwhile. What the handler throws comes out of the same later call whether or not there is such a thread.
class Relay {
public:
    explicit Relay(ChunkHandler handle, bool uses_a_thread = true)
        : handle_(std::move(handle)), launch_(uses_a_thread ? std::launch::async : std::launch::deferred) {}

    /// Chunks are joined, and never cut.
    void add(std::string_view chunk);
    /// Handles the rest, unless the handler has thrown.
    void finish();

private:
    void wait();

    ChunkHandler handle_;
    std::launch launch_;
    std::string gathered_;
    std::string being_handled_;
    std::future<void> handling_; ///< Last, so that it is waited for before what it uses goes.
};

} // namespace lostrow::input
