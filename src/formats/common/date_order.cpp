#include "lostrow/formats/date_order.hpp"

#include "lostrow/input/typed.hpp"

namespace lostrow::formats {

std::optional<Stamp> read_written_time(std::string_view text, DateOrder order) {
    if (const std::optional<Stamp> stamp = parse_iso_time(text); stamp || text.empty()) {
        return stamp;
    }
    const input::TypedTime time = input::read_typed_time(text, order);
    return time.date_only ? std::nullopt : time.stamp;
}

void DateOrderFinder::observe(std::string_view time, std::int64_t line) {
    if (found_ != DateOrder::unknown || parse_iso_time(time)) {
        return;
    }
    const input::TypedTime read =
        input::read_typed_time(time, stated_ == DateOrder::year_first ? stated_ : DateOrder::unknown);
    found_ = read.proves;
    // A date with no time of day is never used, so it is not worth asking about.
    if (read.ambiguous && ambiguous_line_ == 0 && read_written_time(time, DateOrder::day_first)) {
        ambiguous_line_ = line;
        ambiguous_time_ = time;
    }
}

void DateOrderFinder::settle() {
    if (is_waiting() && (stated_ == DateOrder::unknown || stated_ == DateOrder::year_first)) {
        throw Error({.message = "cannot tell whether the dates are day-first or month-first",
                     .help = "pass --date-order dmy or --date-order mdy",
                     .line = ambiguous_line_,
                     .excerpt = ambiguous_time_});
    }
    found_ = order();
}

} // namespace lostrow::formats
