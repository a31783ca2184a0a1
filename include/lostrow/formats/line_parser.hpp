#pragma once

#include "lostrow/formats/format.hpp"

namespace lostrow::formats {

/// Turns chunks into whole lines, and stops at a line that is longer than the record limit.
class LineParser : public Parser {
public:
    explicit LineParser(const Limits& limits) : max_bytes_(static_cast<std::size_t>(limits.record_bytes)) {}

    void feed(std::string_view chunk, RecordSink& sink) final;
    void finish(RecordSink& sink) final;

protected:
    /// `text` has no line end, and is valid until the next `lines_expire`.
    virtual void line(std::string_view text, std::int64_t number, RecordSink& sink) = 0;
    virtual void end(RecordSink& sink) = 0;
    /// The text of the lines so far is about to go, so a parser that still points into it must copy it.
    virtual void lines_expire() {}

    /// True from the last `line` on, if the file stopped without a line end: that line may be incomplete.
    bool ended_mid_line() const { return ended_mid_line_; }

private:
    void check_length(std::size_t bytes);
    void pass_on_lines(std::string_view lines, RecordSink& sink);

    std::size_t max_bytes_;
    std::string partial_;
    std::int64_t lines_ = 0;
    bool ended_mid_line_ = false;
};

/// Passes on one line that says nothing, or that was not understood. A blank line is always filler.
void emit_filler(std::string_view line, std::int64_t number, RecordSink& sink);
void emit_unparsed(std::string_view line, std::int64_t number, RecordSink& sink);

/// A record that later lines may continue. It owns its text, so it outlives the chunk that it began in.
class PendingRecord {
public:
    explicit PendingRecord(const Limits& limits) : max_bytes_(static_cast<std::size_t>(limits.record_bytes)) {}

    bool is_open() const { return open_; }
    /// `first.text` must be a part of `first.raw`, or empty. The other views may point anywhere.
    void open(const Record& first);
    /// Adds a line to the raw text and to the message. Throws Error past the record limit.
    void append(std::string_view line);
    /// The record so far, with white space trimmed from the message. Valid until the next `open` or `append`.
    Record view() const;
    void close() { open_ = false; }
    /// Passes the record on, if one is open, and closes it.
    void flush(RecordSink& sink);

private:
    std::size_t max_bytes_;
    bool open_ = false;
    Record header_;
    std::string fields_; ///< Component, thread, code and task, end to end.
    std::string raw_;
    std::size_t text_begin_ = 0;
    std::size_t text_end_ = 0;
};

} // namespace lostrow::formats
