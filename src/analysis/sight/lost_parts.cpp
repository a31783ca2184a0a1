#include "analysis/sight/lost_parts.hpp"

#include "lostrow/model/text.hpp"
#include "model/product.hpp"

namespace lostrow::analysis::sight {
namespace {

std::string what_was_lost(const store::Statement& source) {
    const std::string file = source.string("file");
    if (source.text("status") == "failed") {
        return file + " could not be read, and could hold it.";
    }
    return source.is_null("unread_rows")
               ? file + " could not be read to its end."
               : counted(source.integer("unread_rows"), "row") + " of " + file + " could not be read.";
}

} // namespace

std::vector<LostPart> lost_parts(store::Database& db) {
    std::vector<LostPart> parts;
    // A file that failed in an earlier upload has most likely been sent again, or unpacked, under another name.
    for (store::Statement source = db.query(
             "SELECT id, file, status, format, product, is_log, attrs ->> 'unread_rows' AS unread_rows FROM source "
             "WHERE status = 'partial' OR (status = 'read' AND (unread_rows OR attrs ->> 'is_cut')) "
             "   OR (status = 'failed' AND id >= coalesce((SELECT CAST(value AS INTEGER) FROM meta "
             "                                            WHERE name = 'first_of_latest_reading'), 0)) ORDER BY file");
         source.step();) {
        parts.push_back({source.integer("id"), source.string("format"), source.string("product"),
                         source.is_true("is_log"), file_kind(source.text("format")).read_through,
                         what_was_lost(source)});
    }
    return parts;
}

} // namespace lostrow::analysis::sight
