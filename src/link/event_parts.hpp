#pragma once

#include "lostrow/store/database.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <unordered_map>

namespace lostrow::link {

/// What linking needs of a row of raw_form.
struct EventForm {
    std::string kind;
    std::string severity;
    std::string thread;
    std::string task;
    std::optional<int> offset_minutes;
};

/// A table that events name. There is one for each name, so it can be handed on by its address.
struct NamedTable {
    std::string name;
    std::int64_t first_lane = 0; ///< 0 until an event is linked to it.
};

/// A row of raw_subject. A name that it lacks is null.
struct EventSubject {
    NamedTable* table = nullptr;
    NamedTable* target_table = nullptr;
    std::optional<std::int64_t> table_id;
};

/// The forms and subjects that events share, by id. What it returns is valid until the next call of the same function.
class EventParts {
public:
    explicit EventParts(store::Database& db);

    const EventForm& form(std::int64_t id);
    const EventSubject& subject(std::int64_t id);
    /// Null for the empty name. Valid for as long as this object is.
    NamedTable* table_named(std::string_view name);

private:
    /// Ids come in runs, so each has one place, which it takes from any other.
    template <class Part>
    class Recent {
    public:
        Recent(std::int64_t last_id, std::size_t most)
            : slots_(std::min(std::bit_ceil(static_cast<std::size_t>(last_id) + 1), most)) {}

        template <class Read>
        const Part& get(std::int64_t id, const Read& read) {
            auto& [held, part] = slots_[static_cast<std::size_t>(id) & (slots_.size() - 1)];
            if (held != id) {
                part = read();
                held = id;
            }
            return part;
        }

    private:
        std::vector<std::pair<std::int64_t, Part>> slots_;
    };

    store::Statement form_;
    store::Statement subject_;
    Recent<EventForm> forms_;
    Recent<EventSubject> subjects_;
    std::deque<NamedTable> tables_;
    std::unordered_map<std::string_view, NamedTable*> tables_by_name_;
};

} // namespace lostrow::link
