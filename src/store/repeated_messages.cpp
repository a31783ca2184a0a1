#include "store/repeated_messages.hpp"

namespace lostrow::store {

std::vector<StoredParts> RepeatedMessages::find(const std::vector<RowKey>& messages) const {
    std::vector<StoredParts> found;
    found.reserve(messages.size());
    const std::scoped_lock lock(mutex_);
    for (const RowKey& message : messages) {
        places_.expect(message);
    }
    for (const RowKey& message : messages) {
        const auto place = static_cast<std::size_t>(places_.find(message));
        found.push_back(place == 0 ? StoredParts() : parts_[place - 1]);
    }
    return found;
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
