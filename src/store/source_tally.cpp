#include "store/source_tally.hpp"

#include <algorithm>

namespace lostrow::store {
namespace {

constexpr std::size_t max_levels = 5000;
constexpr std::int64_t max_back_steps = 1000; // An export that is not in time order steps back on most lines.

std::int64_t lines_in(const Record& record) {
    return 1 + std::ranges::count(record.raw, '\n');
}

} // namespace

void SourceTally::Level::widen(Micros from, Micros to) {
    first = std::min(first.value_or(from), from);
    last = std::max(last.value_or(to), to);
}

void SourceTally::Level::add(const Level& other) {
    records += other.records;
    if (other.first && other.last) {
        widen(*other.first, *other.last);
    }
}

SourceTally::SourceTally(Database& db)
    : mark_(db.prepare("INSERT INTO clock_mark VALUES (?, ?, ?, ?, ?)")),
      level_(db.prepare("INSERT INTO level_count VALUES (?, ?, ?, ?, ?, ?, ?)")),
      counts_(
          db.prepare("UPDATE source SET lines = ?2, records = ?3, unparsed = ?4, "
                     "first_us = iif(?5, ?6, NULL), first_digits = iif(?5, ?7, NULL), first_line = iif(?5, ?8, NULL), "
                     "last_us = iif(?5, ?9, NULL), last_digits = iif(?5, ?10, NULL), last_line = iif(?5, ?11, NULL) "
                     "WHERE id = ?1")) {}

void SourceTally::begin(std::int64_t source_id, bool is_binary) {
    totals_ = {.source_id = source_id, .is_binary = is_binary};
}

void SourceTally::note_time(const Block::Shape& shape, Micros local, std::int64_t line) {
    const TimedLine here{local, shape.digits, line};
    if (!totals_.previous || local < totals_.earliest.local) {
        totals_.earliest = here;
    }
    if (!totals_.previous || local >= totals_.latest.local) {
        totals_.latest = here;
    }
    const Micros step = local - totals_.previous.value_or(local);
    totals_.previous = local;
    if (step > totals_.silence) {
        totals_.silence = step;
        totals_.silence_end = here;
    } else if (step < -one_minute && totals_.back_steps++ < max_back_steps) {
        mark_.run(totals_.source_id, "back", line, local, -step);
    }
    if (shape.offset_minutes && shape.offset_minutes != totals_.offset_minutes) {
        totals_.offset_minutes = shape.offset_minutes;
        mark_.run(totals_.source_id, "offset", line, local, *shape.offset_minutes);
    }
}

SourceTally::Extent SourceTally::add(const Block& block) {
    std::vector<Level> by_shape(block.shapes().size());
    for (std::size_t i = 0; i < block.size(); ++i) {
        const Block::Shape& shape = block.shapes()[block.shape_index(i)];
        Level& level = by_shape[block.shape_index(i)];
        ++level.records;
        if (shape.has_time) {
            level.widen(block.local_time(i), block.local_time(i));
            note_time(shape, block.local_time(i), block.line(i));
        }
        if (shape.kind == RecordKind::unparsed) {
            totals_.unparsed += totals_.is_binary ? 1 : lines_in(block.record(i));
        }
    }
    Level whole;
    for (std::size_t i = 0; i < by_shape.size(); ++i) {
        const Block::Shape& shape = block.shapes()[i];
        const Level& level = by_shape[i];
        whole.add(level);
        if (shape.kind == RecordKind::message) {
            totals_.records += level.records;
            const bool has_room = totals_.levels.size() < max_levels;
            totals_.levels[{shape.component, has_room ? shape.thread : "", shape.severity}].add(level);
        }
    }
    const Record last = block.record(block.size() - 1);
    const std::int64_t last_line = totals_.is_binary ? last.line : last.line + lines_in(last) - 1;
    totals_.lines = totals_.is_binary ? 0 : last_line;
    return {last_line, whole.first, whole.last};
}

void SourceTally::finish() {
    const TimedLine first = totals_.earliest;
    const TimedLine last = totals_.latest;
    counts_.run(totals_.source_id, totals_.lines, totals_.records, totals_.unparsed, totals_.previous.has_value(),
                first.local, first.digits, first.line, last.local, last.digits, last.line);
    if (totals_.silence > 0) {
        mark_.run(totals_.source_id, "silence", totals_.silence_end.line, totals_.silence_end.local, totals_.silence);
    }
    for (const auto& [key, level] : totals_.levels) {
        const auto& [component, thread, severity] = key;
        level_.run(totals_.source_id, or_null(component), or_null(thread), or_null(name_of(severity)), level.records,
                   level.first, level.last);
    }
}

} // namespace lostrow::store
