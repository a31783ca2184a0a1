#include "lostrow/input/typed.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/model/zone.hpp"

#include <algorithm>
#include <utility>

namespace lostrow::input {
namespace {

constexpr std::string_view time_example = "write it as 2024-03-05 10:07, with seconds and a zone if you have them";

int small_number(std::string_view digits) {
    return digits.size() > 6 ? -1 : static_cast<int>(parse_integer(digits).value_or(-1));
}

bool is_weekday(std::string_view word) {
    static constexpr std::array<std::string_view, 7> days = {"monday", "tuesday",  "wednesday", "thursday",
                                                             "friday", "saturday", "sunday"};
    return word.size() >= 3 &&
           std::ranges::any_of(days, [&](std::string_view day) { return starts_with_ignoring_case(day, word); });
}

/// The parts of a time, found in any order and not yet judged.
struct TimeParts {
    std::vector<std::string_view> date; ///< Numbers, and perhaps a month's name.
    bool dashed = false;
    bool has_clock = false;
    bool has_seconds = false;
    CivilTime clock;
    int digits = 0;
    std::string_view zone;
};

class TimeScanner {
public:
    explicit TimeScanner(std::string_view text) : rest_(text) {}

    std::optional<TimeParts> scan() {
        while (!rest_.empty()) {
            const bool understood = is_digit(rest_[0]) ? number() : is_letter(rest_[0]) ? word() : punctuation();
            if (!understood) {
                return std::nullopt;
            }
        }
        return parts_.date.size() == 3 ? std::optional(parts_) : std::nullopt;
    }

private:
    template <class Predicate>
    std::string_view take(Predicate wanted) {
        const auto size = static_cast<std::size_t>(std::ranges::find_if_not(rest_, wanted) - rest_.begin());
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    /// The digits after one of `separators`; empty if something else comes next.
    std::string_view digits_after(std::string_view separators) {
        if (rest_.size() < 2 || !contains(separators, rest_.substr(0, 1)) || !is_digit(rest_[1])) {
            return {};
        }
        rest_.remove_prefix(1);
        return take(is_digit);
    }

    bool number() {
        const std::string_view digits = take(is_digit);
        if (parts_.date.size() == 3 || (rest_.starts_with(':') && !inside_date_ && digits.size() <= 2)) {
            return clock(digits);
        }
        if (digits.size() >= 8 && parts_.date.empty()) {
            parts_.date = {digits.substr(0, 4), digits.substr(4, 2), digits.substr(6, 2)};
            return digits.size() == 8 || clock(digits.substr(8));
        }
        add_date_field(digits);
        return true;
    }

    void add_date_field(std::string_view field) {
        parts_.date.push_back(field);
        inside_date_ = !rest_.empty() && contains("-/.", rest_.substr(0, 1));
        parts_.dashed = parts_.dashed || (parts_.date.size() == 1 && rest_.starts_with('-'));
    }

    bool clock(std::string_view hour) {
        std::string_view minute;
        std::string_view second;
        if (hour.size() == 4 || hour.size() == 6) {
            second = hour.substr(4);
            minute = hour.substr(2, 2);
            hour = hour.substr(0, 2);
        } else {
            minute = digits_after(":.h");
            second = digits_after(":.");
        }
        CivilTime& time = parts_.clock;
        time.hour = small_number(hour);
        time.minute = minute.empty() ? 0 : small_number(minute);
        parts_.has_seconds = !second.empty();
        time.second = second.empty() ? 0 : small_number(second);
        const std::string_view fraction = second.empty() ? "" : digits_after(".,:").substr(0, 6);
        parts_.digits = static_cast<int>(fraction.size());
        time.micros = small_number(std::string(fraction).append(6 - fraction.size(), '0'));
        inside_date_ = false;
        const std::optional<bool> afternoon = meridiem();
        if (afternoon && time.hour >= 0 && time.hour <= 12) {
            time.hour = time.hour % 12 + (*afternoon ? 12 : 0);
        } else if (afternoon && !*afternoon) {
            return false;
        }
        return !std::exchange(parts_.has_clock, true) && (minute.size() == 2 || (minute.empty() && afternoon));
    }

    std::optional<bool> meridiem() {
        const std::string_view next = trim_left(rest_);
        for (const std::string_view mark : {"a.m.", "p.m.", "am", "pm"}) {
            if (starts_with_ignoring_case(next, mark) &&
                (next.size() == mark.size() || !is_letter(next[mark.size()]))) {
                rest_ = next.substr(mark.size());
                return mark[0] == 'p';
            }
        }
        return std::nullopt;
    }

    bool word() {
        const std::string_view from = rest_;
        const std::string_view letters = take(is_letter);
        if (parts_.date.size() < 3 && month_number(letters)) {
            add_date_field(letters);
            return true;
        }
        const auto is_this = [&](std::string_view other) { return equals_ignoring_case(letters, other); };
        static constexpr std::array<std::string_view, 8> padding = {"t", "at", "on", "of", "st", "nd", "rd", "th"};
        if (is_weekday(letters) || std::ranges::any_of(padding, is_this)) {
            return true;
        }
        rest_ = from;
        return zone();
    }

    /// Oracle's `EUROPE/BERLIN CET` and Go's `+0100 CET` name a zone twice; the first is the exact one.
    bool zone() {
        const std::string_view name = take([](char c) { return !is_space(c) && c != ','; });
        const bool awaits_offset = equals_ignoring_case(parts_.zone, "UTC") || equals_ignoring_case(parts_.zone, "GMT");
        if (parts_.zone.empty() || awaits_offset) {
            parts_.zone = name;
        } else if (!std::ranges::all_of(name, is_letter)) {
            return false;
        }
        return parts_.has_clock;
    }

    bool punctuation() {
        const char mark = rest_[0];
        if (mark == '+' || (mark == '-' && parts_.has_clock && !inside_date_ && rest_.size() > 1 && rest_[1] != ' ')) {
            return zone();
        }
        rest_.remove_prefix(1);
        inside_date_ = inside_date_ && !is_space(mark);
        return is_space(mark) || contains("-/.,:@_", {&mark, 1});
    }

    std::string_view rest_;
    TimeParts parts_;
    bool inside_date_ = false; ///< Straight after `03/`, where `2024:` is no hour and `-` no offset.
};

int full_year(std::string_view digits) {
    const int year = small_number(digits);
    return digits.size() == 4 ? year : digits.size() != 2 || year < 0 ? -1 : year + (year < 70 ? 2000 : 1900);
}

/// Fills in the date. False if only the date order could.
bool settle_date(const TimeParts& parts, DateOrder order, CivilTime& time, DateOrder& proves) {
    const auto& fields = parts.date;
    const auto month = [](std::string_view field) { return month_number(field).value_or(small_number(field)); };
    const bool is_said_to_start_with_year =
        order == DateOrder::year_first && fields[0].size() == 2 && fields[2].size() <= 2 && is_digit(fields[1][0]);
    order = order == DateOrder::year_first ? DateOrder::unknown : order;
    if ((fields[0].size() == 4 || is_said_to_start_with_year) && is_digit(fields[0][0])) {
        time.year = full_year(fields[0]);
        time.month = month(fields[1]);
        time.day = small_number(fields[2]);
        return true;
    }
    const int first = small_number(fields[0]);
    const int second = small_number(fields[1]);
    const bool may_start_with_year = parts.dashed && fields[2].size() == 2; // 24-03-05
    const bool fits_both_orders = first <= 12 && second <= 12 && first != second;
    if (first < 0 || second < 0) {
        order = first < 0 ? DateOrder::month_first : DateOrder::day_first;
    } else if (order == DateOrder::unknown && (may_start_with_year || fits_both_orders)) {
        return false;
    } else if (first > 12 || second > 12) {
        order = proves = first > 12 ? DateOrder::day_first : DateOrder::month_first;
    }
    time.year = full_year(fields[2]);
    time.month = month(fields[order == DateOrder::day_first ? 1 : 0]);
    time.day = small_number(fields[order == DateOrder::day_first ? 0 : 1]);
    return true;
}

/// Oracle prints `AMERICA/NEW_YORK`.
std::optional<Zone> zone_in_any_case(std::string_view name) {
    if (auto zone = Zone::parse(name)) {
        return zone;
    }
    std::string titled = lower(name);
    for (std::size_t i = 0; i < titled.size(); ++i) {
        if (i == 0 || !is_letter(titled[i - 1]) || (i == 1 && titled.starts_with("Us/"))) {
            titled[i] = upper(name.substr(i, 1))[0];
        }
    }
    return Zone::parse(titled);
}

void settle_zone(std::string_view name, std::string_view text, TypedTime& result) {
    const std::optional<Zone> zone = zone_in_any_case(name);
    const std::vector<Micros> instants = zone ? zone->instants(result.stamp->local) : std::vector<Micros>{};
    if (instants.size() == 1) {
        result.stamp->offset_minutes = zone->offset_at(instants[0]);
        return;
    }
    const std::string quoted = "'" + shorten(text, 80) + "'";
    if (!zone) {
        result.problem = {"cannot tell which zone '" + shorten(name, 40) + "' is in " + quoted,
                          "write an offset such as -05:00, or a name such as America/New_York"};
    } else if (instants.empty()) {
        result.problem = {quoted + " never happened: the clocks went forward over it",
                          "check the time, or write an offset in place of the zone's name"};
    } else {
        result.problem = {quoted + " happened twice: the clocks went back over it",
                          "in place of the zone's name, write " + format_offset(zone->offset_at(instants[0])) +
                              " for the first or " + format_offset(zone->offset_at(instants[1])) + " for the second"};
    }
    result.stamp.reset();
}

/// Seconds, milliseconds or microseconds since 1970, from 2001 to 2033; or a spreadsheet's days since 1900.
std::optional<Stamp> counted_time(std::string_view text) {
    const std::string_view whole = text.substr(0, text.find('.'));
    const std::string_view fraction = text.substr(std::min(text.size(), whole.size() + 1));
    const auto number = parse_integer(whole);
    if (!number || *number < 0 || !std::ranges::all_of(fraction, is_digit)) {
        return std::nullopt;
    }
    const auto scaled = [&](std::size_t places) {
        const std::string_view kept = fraction.substr(0, places);
        return *parse_integer(std::string(kept).append(places - kept.size(), '0'));
    };
    if (whole.size() == 5 && !fraction.empty() && *number > 36'525) {
        const Micros seconds = (scaled(9) * 86'400 + 500'000'000) / 1'000'000'000;
        return Stamp{(*number - 25'569) * one_day + seconds * one_second};
    }
    if (whole[0] != '1') {
        return std::nullopt;
    }
    if (whole.size() == 10) {
        return Stamp{*number * one_second + scaled(6), static_cast<int>(fraction.substr(0, 6).size()), 0};
    }
    if (fraction.empty() && (whole.size() == 13 || whole.size() == 16)) {
        return whole.size() == 13 ? Stamp{*number * 1000, 3, 0} : Stamp{*number, 6, 0};
    }
    return std::nullopt;
}

/// Takes off quotes, `TIMESTAMP '...'`, brackets, and a zone's long name in brackets after its offset.
std::string bare_time(std::string_view typed) {
    const std::string spaced = replace_all(replace_all(typed, "\u00A0", " "), "\u202F", " ");
    std::string_view text = trim(spaced);
    if (const std::size_t quote = text.find_first_of("'\""); quote != std::string_view::npos) {
        const std::size_t close = text.find(text[quote], quote + 1);
        if (close == text.size() - 1 && std::ranges::none_of(text.substr(0, quote), is_digit)) {
            text = text.substr(quote + 1, close - quote - 1);
        }
    }
    const std::size_t open = text.find_first_of("([");
    if (open == std::string_view::npos || !(text.ends_with(')') || text.ends_with(']'))) {
        return std::string(trim(text));
    }
    const std::string_view before = trim(text.substr(0, open));
    const std::size_t sign = before.find_last_of("+-");
    const bool has_offset = sign != std::string_view::npos && sign > before.find(':');
    const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
    return has_offset ? std::string(before) : std::string(trim(std::string(before).append(" ").append(inside)));
}

} // namespace

TypedTime read_typed_time(std::string_view text, DateOrder order) {
    TypedTime result{.stamp = parse_iso_time(text)};
    if (result.stamp) {
        return result;
    }
    const std::string bare = bare_time(text.size() > 200 ? "" : text);
    result.stamp = counted_time(bare);
    if (result.stamp) {
        return result;
    }
    const std::optional<TimeParts> parts = TimeScanner(bare).scan();
    CivilTime time = parts ? parts->clock : CivilTime{};
    if (parts && !settle_date(*parts, order, time, result.proves)) {
        result.ambiguous = true;
        result.problem = {
            "cannot tell whether '" + bare + "' is day-first or month-first",
            "pass --date-order dmy or --date-order mdy (ymd for 24-03-05), or write the year first: 2024-03-05"};
        return result;
    }
    const std::optional<Micros> local = parts ? to_micros(time) : std::nullopt;
    if (!local) {
        return {.problem = {"cannot read '" + shorten(text, 80) + "' as a date and time", std::string(time_example)}};
    }
    result.stamp = Stamp{*local, parts->digits};
    result.date_only = !parts->has_clock;
    result.is_to_the_minute = !parts->has_seconds;
    if (!parts->zone.empty()) {
        settle_zone(parts->zone, bare, result);
    }
    return result;
}

Stamp parse_typed_time(std::string_view text, DateOrder order) {
    TypedTime result = read_typed_time(text, order);
    if (!result.stamp) {
        throw Error(std::move(result.problem));
    }
    return *result.stamp;
}

} // namespace lostrow::input
