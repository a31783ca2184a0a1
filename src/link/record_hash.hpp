#pragma once

#include "lostrow/model/record.hpp"
#include "lostrow/model/text.hpp"

#include <xxhash.h>

#include <algorithm>

namespace lostrow::link {

/// Blind to what pasting changes: spacing, thread ids, the location.
inline std::uint64_t record_hash(const Record& record) {
    thread_local std::string letters;
    letters.clear();
    std::ranges::copy_if(record.text, std::back_inserter(letters), is_alphanumeric);
    letters += record.task;
    const Micros second = record.time ? record.time->local / one_second : 0;
    return XXH3_64bits_withSeed(letters.data(), letters.size(), static_cast<std::uint64_t>(second));
}

} // namespace lostrow::link
