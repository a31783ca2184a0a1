#pragma once

#include "lostrow/model/event.hpp"
#include "store/batch_insert.hpp"

#include <unordered_map>

namespace lostrow::store {

/// A 128-bit hash of a row's values, so that equal rows are known without being kept.
struct RowKey {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    bool operator==(const RowKey&) const = default;
};

/// An event with all that any thread can work out, so that the one writing thread need not.
struct PreparedEvent {
    PreparedEvent(Event whole, bool is_from_catalog);

    Event event;
    bool from_catalog;
    std::string attrs; ///< In JSON.
    RowKey form;
    RowKey wording;
};

/// Writes events to the tables of event_tables.sql, one file after another.
class EventWriter {
public:
    explicit EventWriter(Database& db);

    void add(std::int64_t source_id, const PreparedEvent& prepared);
    void finish_file();

private:
    /// Gives equal rows one id. It remembers a bounded number, and a row that it has forgotten is stored again.
    class RowIds {
    public:
        RowIds(Database& db, const std::string& table);
        /// Also whether the id is new.
        std::pair<std::int64_t, bool> of(const RowKey& key);
        void forget() { ids_ = Ids(); }

    private:
        struct Hash {
            std::size_t operator()(const RowKey& key) const noexcept { return key.low; }
        };
        using Ids = std::unordered_map<RowKey, std::int64_t, Hash>;

        Ids ids_;
        std::int64_t last_;
    };

    RowIds form_ids_;
    RowIds wording_ids_;
    BatchInsert forms_;
    BatchInsert wordings_;
    BatchInsert occurrences_;
};

/// `condition` is SQL on raw_occurrence that takes whole files, or all of a file's events of one origin.
void delete_events(Database& db, std::string_view condition);

} // namespace lostrow::store
