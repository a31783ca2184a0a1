#pragma once

#include "input/encoding.hpp"
#include "input/masker.hpp"
#include "input/paste.hpp"
#include "input/unwrapper.hpp"
#include "lostrow/input/walk.hpp"

namespace lostrow::input {

/// Turns a text file's bytes, cut anywhere, into clean UTF-8. Text that needs no change is not copied.
class TextReader {
public:
    /// `sample` is the file's `unfiltered_sample`. All choices are made from it, so chunking changes nothing.
    TextReader(const Encoding& encoding, std::string_view sample, std::int64_t max_line_bytes, ChunkHandler handle);

    /// Before the first chunk. `map` learns of each line before the handler does.
    void unwrap(const Wrapping& wrapping, LineMap& map);

    /// Throws Error at a line that is longer than the limit.
    void feed(std::string_view chunk);
    void finish();
    void throw_if_stopped() const { decoder_.throw_if_stopped(); }
    bool has_stopped() const { return decoder_.has_stopped(); }
    std::vector<std::string> notes() const;
    bool skips_lines() const { return paste_.skips_lines(); }

private:
    void hold(std::string_view text);
    void pass_on(std::string_view lines);
    void deliver(std::string_view lines);

    Encoding encoding_;
    std::int64_t max_line_bytes_;
    ChunkHandler handle_;
    Decoder decoder_;
    Cleaner cleaner_;
    PasteFilter paste_;
    Wrapping wrapping_;
    std::optional<Unwrapper> unwrapper_;
    Masker masker_;
    std::string partial_line_;
};

/// The start of a file as UTF-8, with its prefixes and credentials still there.
std::string unfiltered_sample(const Encoding& encoding, std::string_view head);

Wrapping wrapping_of(std::string_view sample, const LineRules& rules);

} // namespace lostrow::input
