#include "input/relay.hpp"

#include <utility>

namespace lostrow::input {

void Relay::wait() {
    try {
        if (handling_.valid()) {
            handling_.get();
        }
    } catch (...) {
        gathered_.clear();
        throw;
    }
}

void Relay::add(std::string_view chunk) {
    constexpr std::size_t batch_bytes = std::size_t{2} << 20;
    gathered_.append(chunk);
    if (gathered_.size() >= batch_bytes) {
        wait();
        gathered_.swap(being_handled_);
        gathered_.clear();
        handling_ = std::async(launch_, [this] { handle_(being_handled_); });
    }
}

void Relay::finish() {
    wait();
    if (!gathered_.empty()) {
        handle_(std::exchange(gathered_, {}));
    }
}

} // namespace lostrow::input
