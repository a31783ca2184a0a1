#include "analysis/preload.hpp"

#include "catalog/errors.hpp"
#include "lostrow/rules/rule.hpp"

namespace lostrow::analysis {

std::future<void> preload_built_in_data(int threads) {
    return std::async(threads == 1 ? std::launch::deferred : std::launch::async, [] {
        rules::load_rules(catalog::Catalog(), {}); // In the order that an answer needs them.
        catalog::ErrorCatalog::with();
    });
}

} // namespace lostrow::analysis
