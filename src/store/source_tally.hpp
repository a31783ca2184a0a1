#pragma once

#include "lostrow/store/database.hpp"
#include "store/block.hpp"

#include <map>
#include <tuple>

namespace lostrow::store {

/// Counts and times of one file, gathered block by block so that no later step need read its text again.
class SourceTally {
public:
    struct Extent {
        std::int64_t last_line = 0;
        std::optional<Micros> earliest;
        std::optional<Micros> latest;
    };

    explicit SourceTally(Database& db);

    void begin(std::int64_t source_id, bool is_binary);
    Extent add(const Block& block);
    /// Writes the counts to the source's row.
    void finish();
    std::int64_t records() const { return totals_.records; }

private:
    struct TimedLine {
        Micros local = 0;
        int digits = 0;
        std::int64_t line = 0;
    };
    struct Level {
        std::int64_t records = 0;
        std::optional<Micros> first;
        std::optional<Micros> last;

        void widen(Micros from, Micros to);
        void add(const Level& other);
    };
    struct Totals {
        std::int64_t source_id = 0;
        bool is_binary = false;
        std::int64_t lines = 0;
        std::int64_t records = 0;
        std::int64_t unparsed = 0;
        std::int64_t back_steps = 0;
        TimedLine earliest;
        TimedLine latest;
        std::optional<Micros> previous;
        std::optional<int> offset_minutes;
        Micros silence = 0;
        TimedLine silence_end;
        std::map<std::tuple<std::string, std::string, Severity>, Level> levels;
    };

    void note_time(const Block::Shape& shape, Micros local, std::int64_t line);

    Statement mark_;
    Statement level_;
    Statement counts_;
    Totals totals_;
};

} // namespace lostrow::store
