#pragma once

#include "lostrow/model/event.hpp"
#include "store/batch_insert.hpp"
#include "store/row_ids.hpp"

namespace lostrow::store {

/// An event with all that any thread can work out, so that the one writing thread need not.
struct PreparedEvent {
    PreparedEvent(Event whole, bool is_from_catalog);

    Event event;
    std::string attrs; ///< In JSON.
    RowKey form;
    std::optional<RowKey> subject;
    RowKey wording;
};

/// A line that says what an event does.
struct Occurrence {
    std::int64_t line = 0;
    std::optional<Micros> time;
    std::size_t event = 0; ///< Its place in a list.
};

/// Writes events to the tables of event_tables.sql, one file after another.
class EventWriter {
public:
    explicit EventWriter(Database& db);

    void add_parsed(std::int64_t source_id, Event event);
    void add_classified(std::int64_t source_id, const std::vector<PreparedEvent>& events,
                        const std::vector<Occurrence>& occurrences);
    void finish_file();

private:
    struct Parts {
        std::int64_t form = 0;
        std::optional<std::int64_t> subject;
        std::int64_t wording = 0;
    };

    Parts store_parts(std::int64_t source_id, const PreparedEvent& prepared);

    RowIds form_ids_;
    RowIds subject_ids_;
    RowIds wording_ids_;
    BatchInsert forms_;
    BatchInsert subjects_;
    BatchInsert wordings_;
    BatchInsert occurrences_;
    std::int64_t number_ = 0;
};

/// `condition` is SQL on raw_occurrence that takes whole files, or all of a file's events of one origin.
void delete_events(Database& db, std::string_view condition);

} // namespace lostrow::store
