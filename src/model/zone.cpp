#include "lostrow/model/zone.hpp"

#include "lostrow/model/text.hpp"
#include "model/built_in_zones.hpp"

// cctz, as Abseil carries it: that copy can also be built for Windows and linked statically.
#include <absl/time/internal/cctz/include/cctz/time_zone.h>
#include <absl/time/internal/cctz/include/cctz/zone_info_source.h>

#include <algorithm>

namespace lostrow {
namespace {

namespace cctz = absl::time_internal::cctz;
using Instant = cctz::time_point<cctz::seconds>;

Instant to_instant(Micros utc) {
    return std::chrono::floor<cctz::seconds>(
        cctz::time_point<std::chrono::microseconds>{std::chrono::microseconds{utc}});
}

/// cctz keeps each zone that it has loaded, so this is a lookup.
cctz::time_zone loaded_zone(const std::string& name) {
    cctz::time_zone zone;
    cctz::load_time_zone(name, &zone);
    return zone;
}

std::optional<int> parse_offset(std::string_view text) {
    if (starts_with_ignoring_case(text, "UTC") || starts_with_ignoring_case(text, "GMT")) {
        text = trim(text.substr(3));
        if (text.empty()) {
            return 0;
        }
    }
    if (equals_ignoring_case(text, "Z")) {
        return 0;
    }
    if (text.size() < 2 || (text[0] != '+' && text[0] != '-') || !is_digit(text[1])) {
        return std::nullopt;
    }
    const std::string digits = replace_all(text.substr(1), ":", "");
    const auto number = parse_integer(digits);
    if (!number || digits.size() > 4 || (contains(text, ":") && text.find(':') + 3 != text.size())) {
        return std::nullopt;
    }
    const bool has_minutes = digits.size() > 2;
    const auto minutes = has_minutes ? *number / 100 * 60 + *number % 100 : *number * 60;
    if (minutes > std::int64_t{14} * 60 || (has_minutes && *number % 100 > 59)) {
        return std::nullopt;
    }
    return static_cast<int>(text[0] == '-' ? -minutes : minutes);
}

/// cctz opens whatever path a name spells, so only `Area/Place` gets that far.
bool is_iana_name(std::string_view text) {
    return contains(text, "/") && is_letter(text.front()) &&
           std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || contains("/_+-", {&c, 1}); });
}

class ZoneInMemory final : public cctz::ZoneInfoSource {
public:
    explicit ZoneInMemory(std::string_view bytes) : rest_(bytes) {}

    std::size_t Read(void* into, std::size_t size) override {
        const std::size_t got = rest_.copy(static_cast<char*>(into), size);
        rest_.remove_prefix(got);
        return got;
    }
    int Skip(std::size_t size) override {
        rest_.remove_prefix(std::min(size, rest_.size()));
        return 0;
    }

private:
    std::string_view rest_;
};

using ZoneSource = std::unique_ptr<cctz::ZoneInfoSource>;

/// The system's file if it has one, since that is kept up to date. Windows has none.
ZoneSource open_zone(const std::string& name, const std::function<ZoneSource(const std::string&)>& from_system) {
    ZoneSource source = from_system(name);
    const std::string_view bytes = source ? "" : built_in_zone(name);
    return bytes.empty() ? std::move(source) : std::make_unique<ZoneInMemory>(bytes);
}

} // namespace

std::optional<Zone> Zone::parse(std::string_view text) {
    text = trim(text);
    Zone zone;
    if (const auto minutes = parse_offset(text)) {
        zone.fixed_minutes_ = *minutes;
        return zone;
    }
    cctz::time_zone loaded;
    zone.iana_name_ = text;
    if (is_iana_name(text) && cctz::load_time_zone(zone.iana_name_, &loaded)) {
        return zone;
    }
    return std::nullopt;
}

int Zone::offset_at(Micros utc) const {
    return iana_name_.empty() ? fixed_minutes_ : loaded_zone(iana_name_).lookup(to_instant(utc)).offset / 60;
}

std::vector<Micros> Zone::instants(Micros local) const {
    std::vector<Micros> found;
    for (const Micros probe : {local - one_day, local + one_day}) {
        const int offset = offset_at(probe);
        const Micros utc = local - offset * one_minute;
        if (offset_at(utc) == offset && (found.empty() || found.back() != utc)) {
            found.push_back(utc);
        }
    }
    return found;
}

std::vector<Zone::Period> Zone::periods(Micros from_utc, Micros to_utc) const {
    std::vector<Period> found = {{from_utc, offset_at(from_utc)}};
    if (iana_name_.empty()) {
        return found;
    }
    const cctz::time_zone zone = loaded_zone(iana_name_);
    cctz::time_zone::civil_transition change;
    for (Instant at = to_instant(from_utc); zone.next_transition(at, &change);) {
        const Instant next = zone.lookup(change.to).trans;
        const Micros utc = next.time_since_epoch().count() * one_second;
        if (next <= at || utc > to_utc) {
            break;
        }
        found.push_back({utc, offset_at(utc)});
        at = next;
    }
    return found;
}

} // namespace lostrow

// cctz asks whatever the program defines under this name.
namespace zone_hook = absl::time_internal::cctz_extension;
zone_hook::ZoneInfoSourceFactory zone_hook::zone_info_source_factory = lostrow::open_zone;
