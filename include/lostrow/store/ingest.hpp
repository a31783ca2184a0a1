#pragma once

#include "lostrow/catalog/catalog.hpp"
#include "lostrow/input/code_page.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/limits.hpp"
#include "lostrow/store/database.hpp"

#include <functional>

namespace lostrow::store {

/// A file, folder or archive to read.
struct Input {
    std::string path; ///< `-` is standard input. With `content`, only a name.
    Side side = Side::unstated;
    std::optional<std::string> content;
};

/// `--input-format GLOB=NAME`. The glob is tried on a file's whole name and on its last component; empty matches all.
struct FormatOverride {
    std::string glob;
    std::string format;
};

struct IngestOptions {
    std::vector<FormatOverride> format_overrides;
    std::vector<input::StatedEncoding> encodings;
    bool keeps_wraps = false;
    Limits limits;
    int threads = 0; ///< 0 uses the machine's cores. The result is the same at any count.
    /// Bytes read so far, and in all; 0 if that is unknown.
    std::function<void(std::int64_t done, std::int64_t total)> progress;

    /// For a case that is thrown away after one answer. Without the index, a search for words reads all the text.
    /// Without SHA-256, `sources.sha256` is a quicker digest that only tells copies apart.
    bool indexes_words = true;
    bool takes_sha256 = true;
};

struct IngestResult {
    std::int64_t recognised = 0;  ///< Files that are in the case now, those that it already held included.
    std::vector<Problem> skipped; ///< Files that are not ours, each with the reason.
    std::vector<Problem> unread;  ///< Files that could not be read, or not to their end.
};

/// Adds inputs to a case, inside the caller's transaction. A bad input is listed; only StorageError ends the work.
IngestResult ingest(Database& db, const catalog::Catalog& catalog, const std::vector<Input>& inputs,
                    const IngestOptions& options);

/// Derives the catalog's events again from the stored text.
void reclassify(Database& db, const catalog::Catalog& catalog);

} // namespace lostrow::store
