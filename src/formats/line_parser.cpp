#include "lostrow/formats/line_parser.hpp"

#include "lostrow/model/text.hpp"

#include <algorithm>
#include <utility>

namespace lostrow::formats {
namespace {

[[noreturn]] void refuse_long_record(std::size_t max_bytes, std::int64_t line) {
    throw Error({.message = "a record is longer than " + counted(static_cast<std::int64_t>(max_bytes), "byte") +
                            ", so reading stopped there",
                 .help = "if the file is sound, raise --limit record-bytes=N",
                 .line = line});
}

} // namespace

void LineParser::check_length(std::size_t bytes) {
    if (bytes > max_bytes_) {
        partial_ = {};
        refuse_long_record(max_bytes_, lines_ + 1);
    }
}

/// The last may lack its line end.
void LineParser::pass_on_lines(std::string_view lines, RecordSink& sink) {
    try {
        while (!lines.empty()) {
            const std::size_t end = std::min(lines.find('\n'), lines.size());
            check_length(end);
            line(lines.substr(0, end), ++lines_, sink);
            lines.remove_prefix(std::min(end + 1, lines.size()));
        }
    } catch (...) {
        lines_expire(); // What was read before a fault is still finished.
        throw;
    }
    lines_expire();
}

void LineParser::feed(std::string_view chunk, RecordSink& sink) {
    if (const std::size_t end = chunk.find('\n'); end != std::string_view::npos && !partial_.empty()) {
        check_length(partial_.size() + end);
        pass_on_lines(std::exchange(partial_, {}).append(chunk.substr(0, end)), sink);
        chunk.remove_prefix(end + 1);
    }
    const std::size_t whole = chunk.rfind('\n') + 1;
    pass_on_lines(chunk.substr(0, whole), sink);
    check_length(partial_.size() + chunk.size() - whole);
    partial_.append(chunk.substr(whole));
}

void LineParser::finish(RecordSink& sink) {
    if (!partial_.empty()) {
        ended_mid_line_ = true;
        pass_on_lines(std::exchange(partial_, {}), sink);
    }
    end(sink);
}

void emit_filler(std::string_view line, std::int64_t number, RecordSink& sink) {
    sink.record({.kind = RecordKind::filler, .line = number, .text = line, .raw = line});
}

void emit_unparsed(std::string_view line, std::int64_t number, RecordSink& sink) {
    const RecordKind kind = trim(line).empty() ? RecordKind::filler : RecordKind::unparsed;
    sink.record({.kind = kind, .line = number, .text = line, .raw = line});
}

void PendingRecord::open(const Record& first) {
    open_ = true;
    header_ = first;
    fields_.assign(first.component).append(first.thread).append(first.code).append(first.task);
    raw_.assign(first.raw);
    text_begin_ = first.text.empty() ? raw_.size() : static_cast<std::size_t>(first.text.data() - first.raw.data());
    text_end_ = text_begin_ + first.text.size();
}

void PendingRecord::append(std::string_view line) {
    if (raw_.size() + 1 + line.size() > max_bytes_) {
        refuse_long_record(max_bytes_, header_.line);
    }
    raw_.append(1, '\n').append(line);
    text_end_ = raw_.size();
}

Record PendingRecord::view() const {
    Record record = header_;
    std::size_t at = 0;
    for (std::string_view* field : {&record.component, &record.thread, &record.code, &record.task}) {
        *field = {fields_.data() + at, field->size()};
        at += field->size();
    }
    record.raw = raw_;
    record.text = trim(record.raw.substr(text_begin_, text_end_ - text_begin_));
    return record;
}

void PendingRecord::flush(RecordSink& sink) {
    if (std::exchange(open_, false)) {
        sink.record(view());
    }
}

} // namespace lostrow::formats
