#pragma once

#include "lostrow/model/change.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/limits.hpp"

#include <span>

/// Values as people type them and as SQL clients export them. Each `parse_` function throws Error with the remedy.
namespace lostrow::input {

struct TypedTime {
    std::optional<Stamp> stamp;
    /// The order that the text itself shows: `25/03/2024` is day-first. It outranks the order that was passed in.
    DateOrder proves = DateOrder::unknown;
    bool ambiguous = false; ///< There is no stamp only because the date order is unknown.
    bool date_only = false; ///< No time of day was written, so the stamp is midnight.
    bool is_to_the_minute = false;
    Problem problem; ///< Why there is no stamp.
};

/// Reads `2024-03-05 10:07`, `05-MAR-24 10.07.00.123000 AM`, `3/25/2024 4:07 PM -05:00`, `Tue Mar 5 10:07:00 2024`,
/// `2024-03-05 04:07 America/New_York`, epoch seconds and their like. A zone or an offset fills `offset_minutes`.
TypedTime read_typed_time(std::string_view text, DateOrder order);
Stamp parse_typed_time(std::string_view text, DateOrder order);

/// `30m`, `1h 30min`, `1.5 hours`, `-90s`, `00:05:00`, `PT30M`. A number needs a unit unless it is 0.
Micros parse_duration(std::string_view text);

/// `1200`, `1,200`, `1.200`, `1 200`, `1200.0`, `1,200 rows`. Never negative, and never rounded as `1.2M` is.
std::optional<std::int64_t> read_count(std::string_view text);
std::int64_t parse_count(std::string_view text);

/// `ID=7`, `NAME='O''Neil, Pat'`, or several joined by `,`, `;` or `AND`. A bare NULL is SQL's NULL.
RowImage parse_key(std::string_view text);

struct LimitName {
    std::string_view name; ///< `record-bytes`
    std::string_view description;
    std::int64_t Limits::* field;
};
std::span<const LimitName> limit_names();
/// `record-bytes=64M`. K, M, G and T multiply by 1,024.
void set_limit(Limits& limits, std::string_view assignment);

} // namespace lostrow::input
