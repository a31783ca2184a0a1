#include "store/source_list.hpp"

#include "store/event_writer.hpp"

namespace lostrow::store {

SourceList::SourceList(Database& db)
    : db_(db), savepoint_(db.prepare("SAVEPOINT one_file")), release_(db.prepare("RELEASE one_file")),
      insert_(db.prepare("INSERT INTO source (file, status, format, product, is_log, is_binary, side) "
                         "VALUES ('', 'failed', ?, ?, ?, ?, ?)")),
      complete_(db.prepare("UPDATE source SET file = ?, status = ?, reason = ?, sha256 = ?, notes = ? WHERE id = ?")),
      by_name_(db.prepare("SELECT id, status IN ('read', 'partial', 'duplicate'), sha256 FROM source WHERE file = ?")),
      by_content_(db.prepare("SELECT id, file, status, format, side, notes FROM source "
                             "WHERE sha256 = ? AND status IN ('read', 'partial') ORDER BY file")),
      list_(db.prepare(
          "INSERT INTO source (file, status, reason, format, product, side, sha256) VALUES (?,?,?,?,?,?,?)")) {}

std::int64_t SourceList::begin(const formats::Format& format, Side side) {
    format_ = &format;
    side_ = side;
    savepoint_.run();
    insert_.run(format.name, or_null(format.product), format.is_log, format.is_binary, or_null(name_of(side)));
    return id_ = db_.last_insert_id();
}

void SourceList::take_back() {
    db_.execute("ROLLBACK TO one_file");
}

void SourceList::remove(std::int64_t id) {
    for (const std::string table : {"block_data", "block_words"}) {
        db_.run("DELETE FROM " + table + " WHERE id IN (SELECT id FROM block WHERE source_id = ?)", id);
    }
    for (const std::string table :
         {"block", "raw_change", "raw_setting", "raw_problem", "template", "level_count", "clock_mark"}) {
        db_.run("DELETE FROM " + table + " WHERE source_id = ?", id);
    }
    delete_events(db_, "source_id = " + std::to_string(id));
    db_.run("DELETE FROM source WHERE id = ?", id);
}

std::string SourceList::free_name(const std::string& name) {
    for (int copy = 1;; ++copy) {
        std::string candidate = copy == 1 ? name : name + "~" + std::to_string(copy);
        const bool is_taken = by_name_.with(candidate).step();
        const std::int64_t holder = is_taken ? by_name_.integer(0) : 0;
        const bool was_read = is_taken && by_name_.integer(1) != 0;
        by_name_.reset();
        if (is_taken && !was_read) {
            remove(holder);
        }
        if (!was_read) {
            return candidate;
        }
    }
}

std::string SourceList::content_of(const Reading& reading) {
    if (reading.text_hash.empty()) {
        return reading.sha256;
    }
    const auto copies = db_.texts("SELECT sha256 FROM source WHERE status = 'read' AND format = ?1 AND side IS ?2 "
                                  "AND attrs ->> 'text_hash' = ?3 ORDER BY sha256 != ?4, file",
                                  format_->name, or_null(name_of(side_)), reading.text_hash, reading.sha256);
    return copies.empty() ? reading.sha256 : copies.front();
}

void SourceList::end(const Reading& reading) {
    std::string original;
    std::vector<std::int64_t> outdated;
    for (by_content_.with(content_of(reading)); by_content_.step();) {
        // The same bytes can be the source's definitions and the target's, but then are no longer of unstated side.
        const std::string_view side = by_content_.text(4);
        if (side_ != Side::unstated && !side.empty() && side != name_of(side_)) {
            continue;
        }
        const bool is_read_otherwise =
            by_content_.text(3) != format_->name || (reading.is_as_told && by_content_.text(5) != reading.notes);
        const bool reads_better = reading.status == "read" &&
                                  (by_content_.text(2) == "partial" || (side.empty() && side_ != Side::unstated) ||
                                   (is_read_otherwise && side == name_of(side_)));
        if (reads_better) {
            outdated.push_back(by_content_.integer(0));
        } else if (original.empty()) {
            original = by_content_.text(1);
        }
    }

    if (original.empty() && reading.status != "failed") {
        for (const std::int64_t id : outdated) {
            remove(id);
        }
        complete_.run(free_name(reading.name), reading.status, or_null(reading.reason), or_null(reading.sha256),
                      or_null(reading.notes), id_);
    } else {
        take_back();
        const bool is_listed = db_.integer("SELECT 1 FROM source WHERE sha256 = ?1 AND status != 'failed' AND "
                                           "(file = ?2 OR substr(file, 1, length(?2) + 1) = ?2 || '~')",
                                           reading.sha256, reading.name)
                                   .has_value();
        if (!is_listed) {
            list_.run(free_name(reading.name), original.empty() ? "failed" : "duplicate",
                      original.empty() ? reading.reason : "the same content as " + original, format_->name,
                      or_null(format_->product), or_null(name_of(side_)), or_null(reading.sha256));
        }
    }
    release_.run();
}

void SourceList::list_unread(const std::string& name, std::string_view status, const Problem& why) {
    const bool has_remedy = status == "skipped" && !why.help.empty();
    list_.run(free_name(name), status, has_remedy ? why.message + "; " + why.help : why.message, std::nullopt,
              std::nullopt, std::nullopt, std::nullopt);
    if (status == "failed" || has_remedy) {
        db_.run("INSERT INTO raw_problem (source_id, message, help) VALUES (?, ?, ?)", db_.last_insert_id(),
                why.message, or_null(why.help));
    }
}

} // namespace lostrow::store
