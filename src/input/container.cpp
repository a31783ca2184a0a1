#include "input/container.hpp"

#include "input/csv_row.hpp"
#include "lostrow/input/typed.hpp"
#include "lostrow/model/text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <deque>

namespace lostrow::input {
namespace {

/// The start of a task log's line. Other products' own time stamps and JSON logs are not containers, so a CloudWatch
/// export is known by this inside it.
const std::string task_log_line = R"((?:-?\d+: +)?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[:.\d]* +\[[A-Z_]+ *\] ?[A-Z]:)";
const std::string searched_ending = R"(\.(?i:log|rpt|dsc|prm|txt|lg|trc|out)(?:\.\d+)?(?:\.gz)?)";
const std::string searched_file = R"((?:[A-Za-z]:)?[^\s:][^:]*?)" + searched_ending;
/// A sentence can name a file too, so a name with a blank must start as a path does, or have a log's line after it.
const std::string search_hit = R"((?:(?:[A-Za-z]:)?[^\s:]+?|(?:[A-Za-z]:|\.{0,2})[\\/][^:]+?))" + searched_ending +
                               "[:-]|" + searched_file + R"([:-][\d\[])";

re2::StringPiece piece_of(std::string_view text) {
    return {text.data(), text.size()};
}

std::vector<std::string_view> leading_lines(std::string_view head) {
    std::vector<std::string_view> lines = split(head.substr(0, 8192), '\n');
    std::erase_if(lines, [](std::string_view line) { return trim(line).empty() || trim(line) == "--"; });
    lines.resize(std::min<std::size_t>(lines.size(), 20));
    return lines;
}

/// The container's stamp, or failing that the message's own: a spreadsheet rounds the first to `1.71E+12`.
std::optional<Micros> event_time(std::string_view timestamp, std::string_view message) {
    if (const auto stamp = timestamp.empty() ? std::nullopt : read_typed_time(timestamp, DateOrder::unknown).stamp) {
        // A date that could be read either way round might be read so on some days and not on others.
        if (timestamp.size() > 4 && std::ranges::all_of(timestamp.substr(0, 4), is_digit)) {
            return stamp->local - stamp->offset_minutes.value_or(0) * one_minute;
        }
    }
    const std::size_t dash = message.substr(0, 20).find('-');
    const auto own = dash >= 4 && dash < 20 ? parse_iso_time(message.substr(dash - 4, 19)) : std::nullopt;
    return own ? std::optional(own->local) : std::nullopt;
}

void add_event(const WrappedEvent& event, std::int64_t line, Bundle& bundle) {
    bundle.add({event.stream, *event.message, event_time(event.timestamp, *event.message), line});
}

template <class Handler>
void for_each_line(const NextText& next, const Limits& limits, Handler handle) {
    std::string line;
    std::int64_t number = 0;
    for (std::string_view chunk = next(); !chunk.empty(); chunk = next()) {
        for (std::size_t end = chunk.find('\n'); end != std::string_view::npos; end = chunk.find('\n')) {
            handle(line.append(chunk.substr(0, end)), ++number);
            line.clear();
            chunk.remove_prefix(end + 1);
        }
        if (std::ssize(line.append(chunk)) > limits.record_bytes) {
            throw past_limit("a line is longer than " + counted(limits.record_bytes, "byte"), "record-bytes");
        }
    }
    if (!line.empty()) {
        handle(line, ++number);
    }
}

std::optional<Container> json_container(std::string_view head) {
    std::string_view text = trim_left(head);
    constexpr int most_remarks = 20;
    for (int remarks = 0; remarks < most_remarks && !text.empty() && starts_remark(text[0]); ++remarks) {
        static const RE2 log_line(task_log_line);
        if (RE2::PartialMatch(piece_of(text.substr(0, text.find('\n'))), log_line)) {
            return std::nullopt;
        }
        text = trim_left(text.substr(std::min(text.find('\n'), text.size())));
    }
    if (!text.starts_with('{') && !text.starts_with('[')) {
        return std::nullopt;
    }
    static const RE2 event(R"re("ingestionTime"\s*:|(?:"@?message"\s*:|"@message",\s*"value":|^\[)\s*")re" +
                           task_log_line);
    if (!RE2::PartialMatch(piece_of(text), event)) {
        return std::nullopt;
    }
    return Container{"CloudWatch JSON", false, [](const NextText& next, const Limits& limits, Bundle& bundle) {
                         bundle.excerpt =
                             read_json_events(next, limits, [&](const WrappedEvent& e) { add_event(e, 0, bundle); });
                     }};
}

WrappedEvent csv_event(const CsvRow& heading, const CsvRow& row) {
    WrappedEvent event;
    for (std::size_t i = 0; i < std::min(heading.cells.size(), row.cells.size()); ++i) {
        // A heading with a blank after each delimiter shows that the rows have one too.
        const bool is_padded = heading.cells[i].starts_with(' ') && !row.is_quoted[i] && row.cells[i].starts_with(' ');
        event.set(heading.cells[i], std::string_view(row.cells[i]).substr(is_padded ? 1 : 0));
    }
    return event;
}

void unwrap_csv(char delimiter, const NextText& next, const Limits& limits, Bundle& bundle) {
    CsvRow heading;
    CsvRow row;
    std::int64_t first_line = 0;
    std::int64_t bytes = 0;
    const auto take_row = [&] {
        if (csv_event(row, row).message) { // Joined exports repeat their heading.
            heading = row;
        } else if (const WrappedEvent event = csv_event(heading, row); event.message) {
            add_event(event, first_line, bundle);
        }
    };
    for_each_line(next, limits, [&](std::string_view line, std::int64_t number) {
        if (!row.is_open()) {
            row = CsvRow(delimiter);
            first_line = number;
            bytes = 0;
        }
        bytes += std::ssize(line) + 1;
        if (row.add_line(line)) {
            take_row();
        } else if (bytes > limits.record_bytes) {
            throw past_limit("a row is longer than " + counted(limits.record_bytes, "byte"), "record-bytes");
        }
    });
    if (row.is_open()) {
        take_row();
        throw Error("the CSV is cut short inside a quoted field", "export the log again, straight to a file");
    }
}

std::optional<Container> csv_container(const std::vector<std::string_view>& lines, std::string_view head) {
    for (const std::string_view line : lines) {
        if (line.size() > 300 || (!contains(line, "essage") && !contains(line, "MESSAGE"))) {
            continue;
        }
        static const RE2 field(R"((?m)(?:^|[,;\t|]) *"?)" + task_log_line);
        for (const char delimiter : {',', ';', '\t', '|'}) {
            CsvRow heading(delimiter);
            heading.add_line(line);
            const WrappedEvent named = csv_event(heading, heading);
            if (named.message && (!named.timestamp.empty() || !named.stream.empty() || contains(line, "@")) &&
                (contains(line, {&delimiter, 1}) || line.size() <= 11) && RE2::PartialMatch(piece_of(head), field)) {
                return Container{"CloudWatch CSV", false, std::bind_front(unwrap_csv, delimiter)};
            }
        }
    }
    return std::nullopt;
}

/// A container that puts something before each message. The pattern's groups are the time, the log and the message.
struct LineForm {
    std::string_view name;
    RE2 pattern;
    RE2 sign; ///< What the first lines must show, where the pattern alone would also fit a product's own lines.

    LineForm(std::string_view form_name, const std::string& prefix, const std::string& proof)
        : name(form_name), pattern(prefix + "(.*)"), sign("^" + prefix + proof) {}
    /// Search results.
    LineForm()
        : name("search results"), pattern("()(" + searched_file + ")[:-](.*)"), sign("^(?:" + search_hit + ")") {}
};

const std::deque<LineForm>& line_forms() {
    static const std::deque<LineForm> forms = [] {
        std::deque<LineForm> all;
        const std::string stamp = R"((\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?))";
        all.emplace_back("CloudWatch text", R"(EVENTS\t()\d{20,}\t\d+\t([^\t]+)\t)", "");
        all.emplace_back("CloudWatch text", R"(EVENTS\t()()\d{13}\t)", "");
        all.emplace_back("CloudWatch lines", stamp + R"(()[ \t])", R"(\s*)" + task_log_line);
        all.emplace_back("CloudWatch tail", stamp + R"( (\S+) )", task_log_line);
        all.emplace_back();
        return all;
    }();
    return forms;
}

/// Gathers each message's lines, so that they stay together if the order is turned round.
class LineUnwrapper {
public:
    LineUnwrapper(const LineForm& form, Bundle& bundle) : form_(form), bundle_(bundle) {}

    void add(std::string_view line, std::int64_t number) {
        static const RE2 paging(R"((?:[bf]/\d{20,}\S*\s*)+|(?:SEARCHEDLOGSTREAMS|NEXTTOKEN)\t.*|--)");
        const bool ends_with_time = form_.name == "CloudWatch text";
        std::string_view stamp;
        if (const std::size_t tab = line.rfind('\t'); ends_with_time && tab != std::string_view::npos &&
                                                      line.size() - tab == 14 && parse_integer(line.substr(tab + 1))) {
            stamp = line.substr(tab + 1);
            line = line.substr(0, tab);
        }
        WrappedEvent event{.message = ""};
        if (RE2::FullMatch(piece_of(line), form_.pattern, &event.timestamp, &event.stream, &*event.message)) {
            flush();
            event_ = std::move(event);
            first_line_ = number;
        } else if (!event_.message && !RE2::FullMatch(piece_of(line), paging)) {
            event_.message = line;
            first_line_ = number;
        } else if (!RE2::FullMatch(piece_of(line), paging)) {
            event_.message->append("\n").append(line);
        }
        event_.timestamp = stamp.empty() ? event_.timestamp : std::string(stamp);
        if (event_.message && event_.message->size() > Source::chunk_bytes) {
            flush();
        }
    }

    void flush() {
        if (event_.message && event_.timestamp.empty()) {
            bundle_.add({event_.stream, *event_.message, std::nullopt, first_line_});
        } else if (event_.message) {
            add_event(event_, first_line_, bundle_);
        }
        event_.message.reset();
    }

private:
    const LineForm& form_;
    Bundle& bundle_;
    WrappedEvent event_;
    std::int64_t first_line_ = 0;
};

void unwrap_lines(const LineForm* form, const NextText& next, const Limits& limits, Bundle& bundle) {
    LineUnwrapper unwrapper(*form, bundle);
    try {
        for_each_line(next, limits, [&](std::string_view line, std::int64_t number) { unwrapper.add(line, number); });
    } catch (const Error&) {
        unwrapper.flush();
        throw;
    }
    unwrapper.flush();
}

std::optional<Container> line_container(const std::vector<std::string_view>& lines) {
    for (const LineForm& form : line_forms()) {
        const auto shown =
            std::ranges::count_if(lines, [&](auto line) { return RE2::PartialMatch(piece_of(line), form.sign); });
        const bool is_search = form.name == "search results";
        if (shown > 0 && shown * (is_search ? 5 : 12) >= std::ssize(lines) * 4) {
            return Container{form.name, is_search, std::bind_front(unwrap_lines, &form)};
        }
    }
    return std::nullopt;
}

/// `--query 'events[].message' --output text` puts a page of messages on one line, with tabs between them.
void unwrap_tabbed(const NextText& next, const Limits& limits, Bundle& bundle) {
    static const RE2 boundary("\t(" + task_log_line + ")");
    for_each_line(next, limits, [&](std::string line, std::int64_t /*number*/) {
        RE2::GlobalReplace(&line, boundary, "\n\\1");
        bundle.add({.text = line});
    });
}

/// A web form or a chat can drop a paste's line ends. Gives the offsets at which records begin inside one line.
std::vector<std::size_t> inner_record_starts(std::string_view line) {
    static const RE2 header(
        R"(((?:(?:-?\d+: +)?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[:.\d]* *)?\[ *[A-Z_]{2,} *\] ?[EWITVD]:|)"
        R"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\S* +(?:INFO|WARNING|ERROR) +[A-Z]{3}-\d{5} ))");
    std::vector<std::size_t> starts;
    re2::StringPiece found;
    for (re2::StringPiece rest = piece_of(line); RE2::FindAndConsume(&rest, header, &found);) {
        const std::string_view before = line.substr(0, static_cast<std::size_t>(found.data() - line.data()));
        const std::string_view words = trim_right(before);
        // After a colon it is a child process's line, which a message quotes.
        const bool stands_apart = words.ends_with(')') || (words.size() < before.size() && !words.ends_with(':'));
        if (stands_apart && std::ranges::any_of(words, is_letter)) {
            starts.push_back(before.size());
        }
    }
    return starts;
}

/// Splitting shifts the line numbers, so a long file is split only if much of it is run together.
bool has_records_run_together(std::string_view head) {
    constexpr std::size_t short_file_bytes = 16384;
    static const RE2 two_records(R"(^"?[^"]*\] ?[EWITVD]:.*\] ?[EWITVD]:|)"
                                 R"(^[^"]* [A-Z]{3}-\d{5} .*\d\S* +(?:INFO|WARNING|ERROR) +[A-Z]{3}-\d{5} )");
    const std::vector<std::string_view> lines = split(head.substr(0, short_file_bytes), '\n');
    std::size_t joined = 0;
    for (const std::string_view line : lines) {
        joined += RE2::PartialMatch(piece_of(line), two_records) ? inner_record_starts(line).size() : 0;
    }
    return joined > 0 && (head.size() < short_file_bytes || joined * 4 >= lines.size());
}

void unwrap_run_together(const NextText& next, const Limits& limits, Bundle& bundle) {
    for_each_line(next, limits, [&](std::string_view line, std::int64_t /*number*/) {
        std::size_t from = 0;
        for (const std::size_t start : inner_record_starts(line)) {
            bundle.add({.text = trim_right(line.substr(from, start - from))});
            from = start;
        }
        bundle.add({.text = line.substr(from)});
    });
}

/// Notepad++'s "Find in Files" heads each file's hits with `  C:\logs\reptask_A.log (12 hits)`.
const RE2& hits_heading() {
    static const RE2 heading(R"( +(\S.*) \(\d+ hits?\)\s*)");
    return heading;
}

void unwrap_hits(const NextText& next, const Limits& limits, Bundle& bundle) {
    std::string file;
    for_each_line(next, limits, [&](std::string_view line, std::int64_t number) {
        if (!RE2::FullMatch(piece_of(line), hits_heading(), &file) && !line.starts_with("Search \"")) {
            bundle.add({.log = file, .text = line, .line = number});
        }
    });
}

} // namespace

std::optional<Container> detect_container(std::string_view head) {
    if (auto container = json_container(head)) {
        return container;
    }
    const std::vector<std::string_view> lines = leading_lines(head);
    if (auto container = csv_container(lines, head)) {
        return container;
    }
    if (lines.size() > 1 && lines[0].starts_with("Search \"") && RE2::FullMatch(piece_of(lines[1]), hits_heading())) {
        return Container{"search results", true, unwrap_hits};
    }
    if (!lines.empty() && contains(lines[0], "\t")) {
        static const RE2 tabbed("^" + task_log_line + ".*\t" + task_log_line);
        if (RE2::PartialMatch(piece_of(lines[0]), tabbed)) {
            return Container{"CloudWatch text", false, unwrap_tabbed};
        }
    }
    if (auto container = line_container(lines)) {
        return container;
    }
    if (has_records_run_together(head)) {
        return Container{"records run together, now a line each", false, unwrap_run_together};
    }
    return std::nullopt;
}

} // namespace lostrow::input
