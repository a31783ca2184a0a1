#pragma once

#include "lostrow/formats/format.hpp"
#include "lostrow/input/walk.hpp"

namespace lostrow::formats {

/// How to read one file.
struct Reading {
    const Format* format = nullptr; ///< Null if the file is not one of ours.
    bool is_mended = false;         ///< Its text now comes with hard wraps or double spacing undone.
};

/// Detects the format unless one is `forced`, and has the file mend its lines if they read better that way.
Reading choose_reading(input::InputFile& file, const Format* forced, const ParseOptions& options);

/// The format's parser. Whatever was mended, it reports the file's own line numbers.
std::unique_ptr<Parser> make_parser(const Reading& reading, const input::InputFile& file, const ParseOptions& options);

} // namespace lostrow::formats
