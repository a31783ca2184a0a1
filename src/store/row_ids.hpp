#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

namespace lostrow::store {

/// A 128-bit hash of a row's values, so that equal rows are known without being kept.
struct RowKey {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    bool operator==(const RowKey&) const = default;
};

RowKey key_of_row(std::initializer_list<std::int64_t> numbers, std::initializer_list<std::string_view> texts);

/// Gives equal rows one id. It remembers a bounded number, and a row that it has forgotten gets a new one.
class RowIds {
public:
    explicit RowIds(std::int64_t last_id = 0) : last_(last_id) {}

    /// Also whether the id is new.
    std::pair<std::int64_t, bool> of(const RowKey& key);
    /// 0 if it has none.
    std::int64_t find(const RowKey& key) const { return slots_[place_of(key)].id; }
    /// Starts to fetch what `of` will read, which in a large table is rarely in the processor's cache.
    void expect(const RowKey& key) const { __builtin_prefetch(&slots_[key.low & (slots_.size() - 1)]); }
    void forget();

private:
    struct Slot {
        RowKey key;
        std::int64_t id = 0; ///< 0 while it is free.
    };
    static constexpr std::size_t fewest_slots = 256;

    std::size_t place_of(const RowKey& key) const;
    void make_room();

    std::vector<Slot> slots_{fewest_slots};
    std::size_t used_ = 0;
    std::int64_t last_;
};

} // namespace lostrow::store
