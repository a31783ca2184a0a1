#pragma once

#include "lostrow/model/error.hpp"

#include <optional>
#include <string_view>

/// What people send in place of a text file. Read as it is, each would give broken lines and a confident answer.
namespace lostrow::input {

/// What the document is, and how to get its text out. Nothing for any other file.
std::optional<Problem> unopened_document(std::string_view head);
Problem unopened_spreadsheet();

bool is_java_archive(std::string_view head);

/// No byte marks a later part of a split archive, so this goes by the name. Nothing for any other name.
std::optional<Problem> split_archive(std::string_view name);
/// `pkg.zip.001`, which may also be the only part.
bool is_first_of_numbered_parts(std::string_view name);
/// `pkg.zip`, after `pkg.z01`: it has the archive's name, and starts anywhere.
std::optional<Problem> last_part_of_zip(std::string_view name);

} // namespace lostrow::input
