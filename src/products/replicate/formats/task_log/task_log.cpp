#include "products/replicate/formats/task_log/task_log.hpp"

#include "grammars/replicate/usual_header.hpp"
#include "lostrow/formats/line_parser.hpp"
#include "lostrow/input/cut_mark.hpp"
#include "lostrow/model/text.hpp"
#include "products/replicate/formats/task_log/record_tail.hpp"
#include "products/replicate/formats/task_log/unprefixed.hpp"

#include <algorithm>
#include <utility>

namespace lostrow::formats::replicate {
namespace {

using grammars::task_log::Header;
using grammars::task_log::parse_header;
using grammars::task_log::parse_usual_header;

Severity severity_of(char letter) {
    switch (letter) {
    case 'E': return Severity::error;
    case 'W': return Severity::warning;
    case 'I': return Severity::info;
    case 'T':
    case 'D': return Severity::trace;
    case 'V': return Severity::verbose;
    default: return Severity::none;
    }
}

/// The CloudWatch console puts `03:00:49` on a line of its own above each record.
bool is_bare_clock(std::string_view line) {
    return line.size() == 8 && line[2] == ':' && line[5] == ':' && std::ranges::count_if(line, is_digit) == 6;
}

/// Joins physical lines into records. A line with no header belongs to the record above it:
///   00004120: 2024-03-05T10:15:02 [SOURCE_CAPTURE  ]I:  Server version is ...
///       Enterprise Edition (64-bit)  (endpoint.c:100)
class TaskLogParser final : public LineParser {
public:
    explicit TaskLogParser(const Limits& limits) : LineParser(limits), pending_(limits) {}

private:
    void line(std::string_view text, std::int64_t number, RecordSink& sink) override {
        if (Header header; parse_usual_header(text, header) || parse_header(text, !seen_record_, header)) {
            release_opening(sink);
            flush(sink);
            begin(header, text, number, sink);
        } else if (may_be_unprefixed_ && opening_.size() < most_unprefixed_lines) {
            opening_.emplace_back(text);
        } else {
            release_opening(sink);
            headerless_line(text, number, sink);
        }
    }

    void end(RecordSink& sink) override {
        if (!may_be_unprefixed_) {
            flush(sink);
            return;
        }
        // No line has a header, so each is a message, as the console lists them.
        std::int64_t number = 0;
        for (const std::string& text : opening_) {
            ++number;
            if (pending_.is_open() && continues_unprefixed(pending_.view().text, text)) {
                pending_.append(text);
                continue;
            }
            flush(sink);
            if (trim(text).empty()) {
                emit_filler(text, number, sink);
            } else {
                open({.message = trim_left(text)}, text, number, sink);
            }
        }
        flush(sink);
    }

    /// The file is a log after all, and these lines came before its first record.
    void release_opening(RecordSink& sink) {
        if (std::exchange(may_be_unprefixed_, false)) {
            std::int64_t number = 0;
            for (const std::string& text : std::exchange(opening_, {})) {
                headerless_line(text, ++number, sink);
            }
        }
    }

    /// Most records are one line, and go on without being copied. Their fields are set one by one, because building and
    /// copying a whole record takes longer than parsing it.
    void begin(const Header& header, std::string_view text, std::int64_t number, RecordSink& sink) {
        latest_.line = number;
        latest_.severity = severity_of(header.severity.empty() ? ' ' : header.severity.front());
        latest_.component = header.component;
        latest_.thread = header.thread;
        latest_.code = {};
        latest_.text = header.message;
        latest_.raw = text;
        read_time(header, latest_.time);
        if (!latest_.time && !header.time.empty()) {
            sink.problem({.message = "no calendar has this time, so the record is kept without one",
                          .help = "ask for the log as the server wrote it",
                          .line = number,
                          .excerpt = shorten(text, 80)});
        }
        is_latest_unsent_ = seen_record_ = true;
    }

    /// Copies the latest record, so that later lines can continue it.
    void hold() {
        if (std::exchange(is_latest_unsent_, false)) {
            pending_.open(latest_);
        }
    }

    void lines_expire() override { hold(); }

    void open(const Header& header, std::string_view text, std::int64_t number, RecordSink& sink) {
        begin(header, text, number, sink);
        hold();
    }

    /// Hundreds of lines share a second, so its text is converted once.
    void read_time(const Header& header, std::optional<Stamp>& time) {
        if (header.time != second_text_) {
            second_text_ = header.time;
            second_ = parse_iso_time(header.time);
        }
        if (!second_) {
            time.reset();
            return;
        }
        const std::string_view digits = header.fraction.substr(0, 6);
        Micros micros = 0;
        for (std::size_t i = 0; i < 6; ++i) {
            micros = micros * 10 + (i < digits.size() ? digits[i] - '0' : 0);
        }
        for (std::optional<Stamp>* stamp : {&time, &last_time_}) {
            Stamp& set = *stamp ? **stamp : stamp->emplace();
            set.local = second_->local + micros;
            set.digits = static_cast<int>(digits.size());
        }
    }

    void headerless_line(std::string_view text, std::int64_t number, RecordSink& sink) {
        hold();
        const std::string_view bare = trim(text);
        if (const bool is_cut = input::is_cut_mark(bare); is_cut || is_bare_clock(bare)) {
            flush(sink);
            emit_filler(text, number, sink);
            if (is_cut) {
                sink.event({.line = number, .time = last_time_, .kind = "log.cut", .text = std::string(bare)});
            }
            return;
        }
        // The location closes a record, so what follows it is prose, unless that ends in a location of its own.
        if (pending_.is_open() &&
            (!ends_with_location(pending_.view().text) || (pending_.view().time && ends_with_location(text)))) {
            pending_.append(text);
            return;
        }
        flush(sink);
        if (ends_with_location(text)) {
            open({.message = text}, text, number, sink);
        } else {
            emit_unparsed(text, number, sink);
        }
    }

    static void send(Record& record, RecordSink& sink) {
        record.text = without_location(trim(record.text));
        record.code = take_code(record.text, record.severity < Severity::trace);
        sink.record(record);
    }

    void flush(RecordSink& sink) {
        if (std::exchange(is_latest_unsent_, false)) {
            send(latest_, sink);
        } else if (pending_.is_open()) {
            pending_.close();
            Record record = pending_.view();
            send(record, sink);
        }
    }

    Record latest_; ///< It points into the chunk that is being read.
    bool is_latest_unsent_ = false;
    PendingRecord pending_;
    std::optional<Stamp> last_time_;
    std::string second_text_;
    std::optional<Stamp> second_;
    bool seen_record_ = false;
    bool may_be_unprefixed_ = true;
    std::vector<std::string> opening_; ///< The lines so far, while none has a header.
};

} // namespace

bool starts_task_log_line(std::string_view text) {
    Header header;
    return parse_header(text, false, header) || is_bare_clock(trim(text));
}

int detect_task_log(const Sample& sample) {
    int headers = 0;
    bool has_location = false;
    bool only_whole_headers = true;
    for (std::string_view rest = sample.text; !rest.empty() && headers < 3;) {
        const std::string_view line = take_line(rest);
        Header header;
        const bool is_header = parse_header(line, false, header) && !header.severity.empty();
        headers += is_header ? 1 : 0;
        only_whole_headers = only_whole_headers && is_header && !header.time.empty();
        has_location = has_location || ends_with_location(line);
    }
    if (headers > 0) {
        return headers < 3 ? score::plausible : (only_whole_headers ? score::certain : score::strong);
    }
    const bool is_a_location_alone = has_location && std::ranges::count(sample.text, '\n') <= 3;
    return is_a_location_alone || is_unprefixed_paste(sample.text) ? score::weak : score::no;
}

std::unique_ptr<Parser> make_task_log_parser(const ParseOptions& options) {
    return std::make_unique<TaskLogParser>(options.limits);
}

} // namespace lostrow::formats::replicate
