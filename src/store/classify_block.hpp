#pragma once

#include "lostrow/catalog/catalog.hpp"
#include "store/event_writer.hpp"
#include "store/row_writer.hpp"

namespace lostrow::store {

/// What the catalog made of one block.
struct Classified {
    BlockEvents events;
    Templates templates;
};

void classify_block(const catalog::Catalog& catalog, std::string_view format, const Block& block,
                    const RepeatedMessages& repeated, Classified& result);

} // namespace lostrow::store
