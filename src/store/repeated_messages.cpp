#include "store/repeated_messages.hpp"

namespace lostrow::store {

std::optional<StoredParts> RepeatedMessages::find(const RowKey& message) const {
    const std::scoped_lock lock(mutex_);
    const auto place = static_cast<std::size_t>(places_.find(message));
    return place == 0 ? std::nullopt : std::optional(parts_[place - 1]);
}

void RepeatedMessages::add(const RowKey& message, const StoredParts& parts) {
    constexpr std::size_t most = std::size_t{1} << 17;
    if (parts_.size() == most) {
        forget();
    }
    const std::scoped_lock lock(mutex_);
    if (places_.of(message).second) {
        parts_.push_back(parts);
    }
}

void RepeatedMessages::forget() {
    const std::scoped_lock lock(mutex_);
    places_ = RowIds();
    parts_.clear();
}

} // namespace lostrow::store
