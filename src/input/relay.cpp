#include "input/relay.hpp"

#include <utility>

namespace lostrow::input {

Relay::~Relay() {
    if (thread_.joinable()) {
        {
            const std::scoped_lock lock(mutex_);
            is_stopping_ = true;
        }
        changed_.notify_all();
        thread_.join();
    }
}

void Relay::handle_batch() {
    try {
        handle_(batch_);
    } catch (...) {
        fault_ = std::current_exception();
    }
}

void Relay::serve() {
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [this] { return has_batch_ || is_stopping_; });
        if (is_stopping_) {
            return;
        }
        lock.unlock();
        handle_batch();
        lock.lock();
        has_batch_ = false;
        changed_.notify_all();
    }
}

void Relay::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !has_batch_; });
    if (fault_) {
        gathered_.clear();
        std::rethrow_exception(std::exchange(fault_, nullptr));
    }
}

void Relay::add(std::string_view chunk) {
    constexpr std::size_t batch_bytes = 500 << 10; // Still in the cache when it is handled.
    gathered_.append(chunk);
    if (gathered_.size() < batch_bytes) {
        return;
    }
    wait();
    gathered_.swap(batch_);
    gathered_.clear();
    if (!uses_a_thread_) {
        handle_batch();
        return;
    }
    if (!thread_.joinable()) {
        thread_ = std::thread([this] { serve(); });
    }
    const std::scoped_lock lock(mutex_);
    has_batch_ = true;
    changed_.notify_all();
}

void Relay::finish() {
    wait();
    if (!gathered_.empty()) {
        handle_(std::exchange(gathered_, {}));
    }
}

} // namespace lostrow::input
