#pragma once

#include "store/row_ids.hpp"

#include <mutex>

namespace lostrow::store {

/// An event's ids in raw_form, raw_subject and raw_wording. `form` is 0 until it is stored.
struct StoredParts {
    std::int64_t form = 0;
    std::int64_t subject = 0; ///< 0 if it has none.
    std::int64_t wording = 0;
};

/// A bounded number of the messages that a file repeats, with their stored parts. The thread that writes adds to it,
/// so that those which classify later blocks need not read these messages again.
class RepeatedMessages {
public:
    /// The parts of each, which are 0 for one that is not held.
    std::vector<StoredParts> find(const std::vector<RowKey>& messages) const;
    void add(const RowKey& message, const StoredParts& parts);
    void forget();

private:
    mutable std::mutex mutex_;
    RowIds places_;
    std::vector<StoredParts> parts_;
};

} // namespace lostrow::store
