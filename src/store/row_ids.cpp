#include "store/row_ids.hpp"

#include <xxhash.h>

#include <algorithm>
#include <string>

namespace lostrow::store {

RowKey key_of_row(std::initializer_list<std::int64_t> numbers, std::initializer_list<std::string_view> texts) {
    thread_local std::string bytes;
    bytes.assign(reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(std::int64_t));
    for (const std::string_view text : texts) {
        const auto size = static_cast<std::uint32_t>(text.size());
        bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(text);
    }
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

std::size_t RowIds::place_of(const RowKey& key) const {
    const std::size_t last = slots_.size() - 1;
    std::size_t at = key.low & last;
    while (slots_[at].id != 0 && slots_[at].key != key) {
        at = (at + 1) & last;
    }
    return at;
}

void RowIds::make_room() {
    constexpr std::size_t most_slots = std::size_t{1} << 18;
    if (slots_.size() == most_slots) {
        std::ranges::fill(slots_, Slot{});
        used_ = 0;
        return;
    }
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 4))) {
        if (slot.id != 0) {
            slots_[place_of(slot.key)] = slot;
        }
    }
}

std::pair<std::int64_t, bool> RowIds::of(const RowKey& key) {
    if (used_ * 4 >= slots_.size() * 3) {
        make_room();
    }
    Slot& slot = slots_[place_of(key)];
    const bool is_new = slot.id == 0;
    if (is_new) {
        slot = {key, ++last_};
        ++used_;
    }
    return {slot.id, is_new};
}

void RowIds::forget() {
    *this = RowIds(last_);
}

} // namespace lostrow::store
