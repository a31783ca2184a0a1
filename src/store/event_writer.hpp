#pragma once

#include "lostrow/model/event.hpp"
#include "store/batch_insert.hpp"
#include "store/repeated_messages.hpp"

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

/// One of a block's different messages that make an event.
struct EventMessage {
    StoredParts parts;
    std::size_t event = 0;     ///< Until it has parts: its place in a list of prepared events.
    std::optional<RowKey> key; ///< If its parts say all that classifying it does.
};

/// A line that has one of them.
struct Occurrence {
    std::int64_t line = 0;
    std::optional<Micros> time;
    std::size_t message = 0; ///< Its place in a list.
};

struct BlockEvents {
    std::vector<PreparedEvent> prepared;
    std::vector<EventMessage> messages;
    std::vector<Occurrence> occurrences;
};

/// Writes events to the tables of event_tables.sql, one file after another.
class EventWriter {
public:
    explicit EventWriter(Database& db);

    void add_parsed(std::int64_t source_id, Event event);
    void add_classified(std::int64_t source_id, BlockEvents& events);
    void finish_file();

    /// Of the file that is being written.
    const RepeatedMessages& repeated() const { return repeated_; }

private:
    /// Also whether its wording was stored before.
    std::pair<StoredParts, bool> store_parts(std::int64_t source_id, const PreparedEvent& prepared);
    void add_occurrence(std::int64_t source_id, const Occurrence& one, bool is_from_catalog, const StoredParts& parts);

    RepeatedMessages repeated_;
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
