#pragma once

#include "lostrow/store/database.hpp"

/// Which files came last. Ids only rise among files that were read, so one id marks where an upload began.
namespace lostrow::store {

/// The id of the file that was read last; 0 if there is none.
std::int64_t last_read_source(Database& db);
/// Call it after an ingest, with what `last_read_source` gave before. One that read nothing new changes nothing.
void note_upload(Database& db, std::int64_t last_before);
/// Call it before an ingest that has inputs. Files that fail in it are listed from the id that this notes.
void note_start_of_reading(Database& db);
/// Removes the files of the last upload that was noted. It is meant for a copy of a case, which is then linked again.
void take_back_latest_upload(Database& db);

} // namespace lostrow::store
