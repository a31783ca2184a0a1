#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lostrow {

/// Microseconds: a duration, or a time since 1970-01-01T00:00 on UTC or on a log's own clock.
using Micros = std::int64_t;

inline constexpr Micros one_second = 1'000'000;
inline constexpr Micros one_minute = 60 * one_second;
inline constexpr Micros one_hour = 60 * one_minute;
inline constexpr Micros one_day = 24 * one_hour;

enum class DateOrder { unknown, day_first, month_first, year_first };

/// From `dmy`, `mdy` or `ymd`; unknown for anything else.
constexpr DateOrder date_order_named(std::string_view name) {
    using enum DateOrder;
    return name == "dmy" ? day_first : name == "mdy" ? month_first : name == "ymd" ? year_first : unknown;
}

/// A time as a file wrote it.
struct Stamp {
    Micros local = 0;
    int digits = 0;                    ///< Written after the seconds, 0 to 6.
    std::optional<int> offset_minutes; ///< Only where the file, or its format, states the zone.

    bool operator==(const Stamp&) const = default;
};

/// A time on a log's clock, and the instant that it was if the zone is known.
struct Moment {
    Micros local = 0;
    int digits = 0;
    std::optional<Micros> utc;

    bool operator==(const Moment&) const = default;
};

/// With an instant only if the stamp states its zone.
inline Moment moment_of(const Stamp& stamp) {
    return {stamp.local, stamp.digits,
            stamp.offset_minutes ? std::optional(stamp.local - *stamp.offset_minutes * one_minute) : std::nullopt};
}

struct CivilTime {
    int year = 1970;
    int month = 1;
    int day = 1;
    int hour = 0;
    int minute = 0;
    int second = 0;
    int micros = 0;
};

/// Nothing for a time that no calendar has, such as 30 February.
std::optional<Micros> to_micros(const CivilTime& time);
CivilTime to_civil(Micros time);

/// 1 for "Jan" or "JANUARY"; nothing for a word that names no English month.
std::optional<int> month_number(std::string_view name);

/// Reads `2024-03-05T10:15:02[.ffffff][Z|+01:00]`, with `T` or a blank, and nothing else.
std::optional<Stamp> parse_iso_time(std::string_view text);

/// `2024-03-05T10:15:02`, with `digits` more after a dot.
std::string format_time(Micros time, int digits = 0);
/// The same with a closing `Z`.
std::string format_utc(Micros time, int digits = 0);
/// `2024-03-05 10:15:02`, for sentences.
std::string format_readable(Micros time);
/// `UTC-05:00`.
std::string format_offset(int minutes);
/// The two largest units: `2 min 39 s`, `9 days 8 h`.
std::string format_duration(Micros length);

/// `to - from`: between the instants where both are known, otherwise between the clock readings.
inline Micros elapsed(const Moment& from, const Moment& to) {
    return from.utc && to.utc ? *to.utc - *from.utc : to.local - from.local;
}

} // namespace lostrow
