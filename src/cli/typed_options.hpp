#pragma once

#include "cli/arguments.hpp"
#include "lostrow/input/typed.hpp"

/// Option values as people type them. An error names the option.
namespace lostrow::cli {

/// Runs `read`, and makes its error name the option.
template <class Read>
auto reading_option(std::string_view option, Read read) {
    try {
        return read();
    } catch (const Error& error) {
        Problem problem = error.problem();
        problem.message = "--" + std::string(option) + ": " + problem.message;
        throw Error(std::move(problem));
    }
}

inline Micros duration_option(const Arguments& arguments, std::string_view option) {
    return reading_option(option, [&] { return input::parse_duration(arguments.value(option)); });
}

inline DateOrder date_order_of(const Arguments& arguments) {
    return date_order_named(arguments.value("date-order"));
}

inline Limits limits_of(const Arguments& arguments) {
    Limits limits;
    for (const std::string& assignment : arguments.values("limit")) {
        input::set_limit(limits, assignment);
    }
    return limits;
}

} // namespace lostrow::cli
