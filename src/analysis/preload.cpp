#include "analysis/preload.hpp"

#include "catalog/errors.hpp"
#include "lostrow/rules/rule.hpp"

namespace lostrow::analysis {

std::future<void> preload_built_in_data(int threads) {
    return std::async(threads == 1 ? std::launch::deferred : std::launch::async, [] {
        catalog::ErrorCatalog::with();
        rules::load_rules(catalog::Catalog(), {});
    });
}

} // namespace lostrow::analysis
