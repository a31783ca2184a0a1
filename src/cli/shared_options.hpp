#pragma once

#include "cli/arguments.hpp"
#include "lostrow/analysis/suspect.hpp"
#include "lostrow/link/open_case.hpp"
#include "lostrow/model/finding.hpp"

/// The options that several commands take, each beside the function that turns it into checked settings.
namespace lostrow::cli {

/// `--format`, which `Invocation::format` reads.
Option format_option();

/// `--case`, and the options that state facts, add patterns and bound the work.
OptionGroup case_options();
/// The operands that are left are its inputs. Throws Error if there are none and no `--case`.
link::CaseRequest case_request(const Arguments& arguments);
/// The same, for a command that can do without a case.
link::CaseRequest case_settings(const Arguments& arguments);
/// A fact with `--stated-by`, and with the time of day if there is a `--case` to keep it.
store::Fact stated_fact(const Arguments& arguments, std::string kind, std::string subject, std::string value);
/// `2025-03-11T13:07:00Z`.
std::string time_of_day();

/// `--at`, `--window`, `--table`, `--task`, `--key`, `--op`, `--rows` and `--survey`.
OptionGroup suspect_options();
/// Also for a command that has only some of them.
analysis::Suspect suspect_of(const Arguments& arguments);

/// An option's value as a time, read by `--date-order`; nothing if it was not given.
std::optional<Moment> time_option(const Arguments& arguments, std::string_view option);
/// True if the option gives a date with no time of day.
bool is_whole_day(const Arguments& arguments, std::string_view option);
Moment shifted(const Moment& time, Micros by);

/// `--fail-on`, and whether these findings trip it.
Option fail_on_option();
bool fails_on(const Arguments& arguments, const std::vector<Finding>& findings);

/// The operands, with their wildcards expanded.
std::vector<std::string> input_paths(const Arguments& arguments);
/// Whether it is a path that is there, or has wildcards that match one.
bool names_files(const std::string& typed);
std::vector<input::StatedEncoding> stated_encodings(const Arguments& arguments);

} // namespace lostrow::cli
