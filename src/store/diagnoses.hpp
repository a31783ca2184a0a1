#pragma once

#include "catalog/errors.hpp"

#include <mutex>
#include <unordered_map>

namespace lostrow::store {

/// What SQL is told of one message.
struct Diagnosed {
    catalog::Standing standing = catalog::Standing::unknown;
    std::string json;
};

/// Remembers a bounded number of diagnoses. Several rules ask about the same lines, on either thread and in each of a
/// command's answers, and a task in a retry loop repeats them.
class Diagnoses {
public:
    /// The same one as last time, if the catalog is the same.
    static std::shared_ptr<Diagnoses> by(const std::shared_ptr<const catalog::ErrorCatalog>& errors);

    explicit Diagnoses(std::shared_ptr<const catalog::ErrorCatalog> errors) : errors_(std::move(errors)) {}

    std::shared_ptr<const Diagnosed> of(std::string_view message);

private:
    std::shared_ptr<const Diagnosed> recall(std::uint64_t hash);
    /// Returns the first that was remembered with the same JSON.
    std::shared_ptr<const Diagnosed> remember(std::uint64_t hash, const std::shared_ptr<const Diagnosed>& diagnosed);

    std::shared_ptr<const catalog::ErrorCatalog> errors_;
    std::mutex mutex_;
    /// By the hash of a message, of a marked message, or of the JSON.
    std::unordered_map<std::uint64_t, std::shared_ptr<const Diagnosed>> known_;
    std::size_t bytes_ = 0;
};

} // namespace lostrow::store
