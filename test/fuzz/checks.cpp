#include "fuzz/checks.hpp"

#include "analysis/compare/values.hpp"
#include "catalog/errors.hpp"
#include "formats/common/table_rows.hpp"
#include "input/text_reader.hpp"
#include "lostrow/formats/dml.hpp"
#include "lostrow/formats/reading.hpp"
#include "lostrow/input/credentials.hpp"
#include "lostrow/input/typed.hpp"
#include "lostrow/model/text.hpp"
#include "output/masking/scanner.hpp"
#include "products/goldengate/link/expansion.hpp"
#include "store/block.hpp"
#include "unit/input/archives.hpp"
#include "unit/input/walked.hpp"

#include <nlohmann/json.hpp>
#include <zstd.h>

#include <algorithm>

namespace lostrow::fuzz {
namespace {

/// Low enough that a runaway input is stopped by a limit, and not by the fuzzer's patience.
constexpr Limits tight_limits{.record_bytes = 1 << 20, .archive_members = 200, .total_bytes = 4 << 20};

void promise(bool holds, const char* what) {
    if (!holds) {
        throw std::logic_error(what);
    }
}

/// False if the call threw Error.
template <class Call>
bool accepts(Call call) {
    try {
        call();
        return true;
    } catch (const Error&) {
        return false;
    }
}

void promise_json(const Attributes& attrs) {
    promise(attrs.empty() || nlohmann::json::accept(attrs.to_json()), "attributes are valid JSON");
}

class Transcript final : public formats::RecordSink {
public:
    std::string lines;
    std::string fields;
    std::vector<Event> events;
    std::vector<Change> changes;
    std::vector<Setting> settings;
    bool lines_follow = true;
    bool gave_up = false;

    void record(const Record& record) override {
        lines_follow = lines_follow && record.line == next_line_;
        next_line_ += 1 + std::ranges::count(record.raw, '\n');
        lines.append(record.raw).append("\n");
        fields.append(record.component).append(record.thread).append(record.code).append(record.task);
        fields.append(record.text).append(record.time ? format_time(record.time->local, 6) : "");
    }
    void event(Event event) override {
        promise_json(event.attrs);
        events.push_back(std::move(event));
    }
    void change(Change change) override {
        promise_json(change.attrs);
        changes.push_back(std::move(change));
    }
    void setting(Setting setting) override {
        promise_json(setting.attrs);
        settings.push_back(std::move(setting));
    }
    void problem(Problem problem) override { fields.append(problem.message); }
    void describe(formats::FileFacts facts) override { promise_json(facts.attrs); }

private:
    std::int64_t next_line_ = 1;
};

void transcribe(const formats::Format& format, std::string_view content, std::size_t chunk_bytes, Transcript& sink) {
    const auto parser = format.make_parser({.file = "fuzzed", .limits = tight_limits});
    const bool fed = accepts([&] {
        for (std::size_t at = 0; at < content.size(); at += chunk_bytes) {
            const std::string_view part = content.substr(at, chunk_bytes);
            const std::vector<char> chunk(part.begin(), part.end()); // Its own block, so that a stray read is caught.
            parser->feed({chunk.data(), chunk.size()}, sink);
        }
    });
    sink.gave_up = !accepts([&] { parser->finish(sink); }) || !fed;
}

std::size_t odd_chunk_bytes(std::string_view bytes) {
    return 1 + bytes.size() % 61;
}

void check_format(const formats::Format& format, std::string_view bytes) {
    input::Decoder decoder({});
    input::Cleaner cleaner;
    const std::string_view content = format.is_binary ? bytes : cleaner.clean(decoder.decode(bytes));
    if (format.is_binary || !content.empty()) {
        format.detect({"fuzzed", bytes, format.is_binary ? "" : content});
    }
    if (format.make_mask != nullptr) {
        promise(std::ranges::count(format.make_mask()(content), '\n') == std::ranges::count(content, '\n'),
                "masking keeps every line");
    }
    Transcript whole;
    Transcript chunked;
    transcribe(format, content, content.size() + 1, whole);
    transcribe(format, content, odd_chunk_bytes(content), chunked);
    promise(whole.gave_up == chunked.gave_up && whole.lines == chunked.lines && whole.fields == chunked.fields &&
                whole.events == chunked.events && whole.changes == chunked.changes &&
                whole.settings == chunked.settings,
            "chunking changes nothing");
    if (!format.is_binary && !whole.gave_up) {
        const std::string_view last_end = content.empty() || content.ends_with('\n') ? "" : "\n";
        promise(whole.lines_follow && whole.lines == std::string(content).append(last_end),
                "every line is accounted for");
    }
}

void check_walk(std::string_view bytes) {
    const test::Walked result = test::walked(bytes, tight_limits);
    promise(result.files.size() + result.skips.size() + result.failures.size() > 0, "every input is listed");
    for (const test::Walked::File& file : result.files) {
        input::Cleaner cleaner;
        cleaner.clean(file.name + file.text);
        promise(!cleaner.met_code_page(), "names and text are UTF-8");
        promise(file.name.starts_with("in") && !contains(file.name, "/../"), "names stay inside their archive");
    }
}

void check_text(std::string_view bytes) {
    const input::Encoding encoding =
        input::detect_encoding(bytes, bytes.size() % 4 == 0 ? "CP932" : "").value_or(input::Encoding{});
    const auto read = [&](std::size_t chunk_bytes) {
        std::string text;
        input::TextReader reader(encoding, input::unfiltered_sample(encoding, bytes), tight_limits.record_bytes,
                                 [&](std::string_view lines) { text.append(lines); });
        for (std::size_t at = 0; at < bytes.size(); at += chunk_bytes) {
            reader.feed(bytes.substr(at, chunk_bytes));
        }
        reader.finish();
        return text;
    };
    const std::string text = read(bytes.size() + 1);
    promise(text == read(odd_chunk_bytes(bytes)), "chunking changes nothing");

    const std::string sample = input::unfiltered_sample({}, bytes);
    const std::string masked = input::mask_credentials(sample);
    promise(std::ranges::count(masked, '\n') == std::ranges::count(sample, '\n'), "masking keeps every line");
    promise(masked == sample || !nlohmann::json::accept(sample) || nlohmann::json::accept(masked), "JSON stays valid");
}

void check_typed(std::string_view text) {
    text = text.substr(0, 256); // The seeds are whole logs, and nobody types one.
    for (const DateOrder order :
         {DateOrder::unknown, DateOrder::day_first, DateOrder::month_first, DateOrder::year_first}) {
        const input::TypedTime time = input::read_typed_time(text, order);
        promise(time.stamp.has_value() == time.problem.message.empty(), "a time is read, or refused with a reason");
    }
    promise(input::read_count(text).value_or(0) >= 0, "no count is negative");
    accepts([&] { input::parse_duration(text); });
    accepts([&] { input::parse_key(text); });
    Limits limits;
    accepts([&] { input::set_limit(limits, text); });
}

void check_dml(std::string_view text) {
    formats::parse_dml(text);
    formats::find_dml(text);
}

/// Reads a file as an ingest does: detected, with its wraps mended, and renumbered.
class Reading final : public input::Visitor {
public:
    void file(input::InputFile& file) override {
        const formats::ParseOptions options = {.file = "fuzzed", .limits = tight_limits};
        const std::string as_sent(file.head_text());
        const formats::Reading how = formats::choose_reading(file, nullptr, options);
        if (!how.is_mended) {
            promise(file.head_text() == as_sent, "a mending that is not kept leaves no trace");
            return;
        }
        Transcript sink;
        const auto parser = formats::make_parser(how, file, options);
        const bool is_read = accepts([&] {
            file.read_text([&](std::string_view text) { parser->feed(text, sink); });
            parser->finish(sink);
        });
        const auto lines = std::ranges::count(as_sent, '\n');
        const auto accounted = std::ranges::count(sink.lines, '\n');
        promise(!is_read || as_sent.size() > 100'000 ||
                    (sink.lines_follow && accounted >= lines && accounted <= lines + 1),
                "every line is accounted for");
    }
    void skipped(const std::string& /*name*/, const std::string& /*reason*/) override {}
    void failed(const Problem& /*problem*/) override {}
    void progress(std::int64_t /*done*/, std::int64_t /*total*/) override {}
};

/// The seeds are not wrapped, so each is also tried cut at a column.
void check_wraps(std::string_view bytes) {
    constexpr std::size_t column = 80;
    std::string cut;
    for (std::string_view line : split(bytes, '\n')) {
        for (; line.size() > column; line.remove_prefix(column)) {
            cut.append(line.substr(0, column)) += '\n';
        }
        cut.append(line) += '\n';
    }
    Reading reading;
    input::walk_memory("in", bytes.size() % 2 == 0 ? bytes : cut, tight_limits, reading);
}

void check_masking(std::string_view text) {
    static const output::masking::SafeWords words = output::masking::built_in_words();
    text = text.substr(0, 2000); // A report shows no longer passage.
    std::string joined;
    for (const output::masking::Piece& piece : output::masking::scan(text, words, {})) {
        joined.append(piece.text);
    }
    promise(joined == text, "the pieces give the text back");
}

void check_macros(std::string_view text) {
    formats::goldengate::StatementSplitter splitter;
    link::goldengate::WrittenList list = {.file = "own.prm"};
    for (const std::string_view line : split(text, '\n')) {
        std::ranges::move(splitter.add(line, 1), std::back_inserter(list.statements));
    }
    std::ranges::move(splitter.finish(), std::back_inserter(list.statements));
    std::erase_if(list.statements, [](const auto& statement) { return statement.name.empty(); });
    link::goldengate::expand(list, {{list}, {{"own.prm", 0}}}, {.record_bytes = 1 << 16});
}

std::string zstd_frame(std::string_view bytes) {
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1));
    return frame;
}

/// The bytes are the layout of a block in a damaged case file.
void check_block(std::string_view bytes) {
    constexpr std::string_view text = "one\ntwo\nthree\n";
    store::Block block;
    if (block.unpack(zstd_frame(text), zstd_frame(bytes))) {
        std::string lines;
        for (std::size_t i = 0; i < block.size(); ++i) {
            const Record record = block.record(i);
            lines.append(record.raw) += '\n';
            promise(std::string(record.text).size() <= text.size() + bytes.size(), "a message lies in its block");
        }
        promise(lines.size() == text.size(), "the records cover the text");
    }
}

class TableTranscript final : public formats::TableSink {
public:
    std::string text;

private:
    void heading(const formats::TableHeading& heading) override { columns_ = heading.names.size(); }
    void row(std::span<const std::string_view> cells, std::int64_t line) override {
        promise(cells.size() == columns_, "a row has a cell for each column");
        text += std::to_string(line);
        for (const std::string_view cell : cells) {
            text.append("|").append(cell);
        }
    }

    std::size_t columns_ = 0;
};

void check_table_rows(std::string_view bytes) {
    const auto read = [&](bool by_line) {
        TableTranscript sink;
        formats::TableReader reader({"ID"}, tight_limits, sink);
        const bool is_read = accepts([&] {
            for (std::string_view rest = bytes; !rest.empty();) {
                const std::size_t size = by_line ? std::min(rest.find('\n'), rest.size() - 1) + 1 : rest.size();
                reader.feed(rest.substr(0, size));
                rest.remove_prefix(size);
            }
            reader.finish();
        });
        return is_read ? sink.text : "refused";
    };
    promise(read(true) == read(false), "chunks change nothing");
}

/// The first line is a source's value, and the rest a target's.
void check_values(std::string_view bytes) {
    using namespace analysis::comparing;
    const std::string_view source = take_line(bytes);
    const Spelling spelling{.date_order = DateOrder::day_first, .has_decimal_commas = true};
    accepts([&] {
        Allowances used = 0;
        const bool is_same = same_value(source, bytes, spelling, spelling, used);
        promise(is_same == same_value(bytes, source, spelling, spelling, used), "equality is symmetric");
        std::array<std::string, 2> meanings;
        append_meaning(meanings[0], source, spelling);
        append_meaning(meanings[1], bytes, spelling);
        const bool mixes_zones = (used & (1U << static_cast<unsigned>(analysis::Allowance::zones))) != 0;
        promise(!is_same || mixes_zones || meanings[0] == meanings[1], "equal keys have one hash");
    });
}

/// The bytes are each part of a workbook in turn.
void check_workbook(std::string_view bytes) {
    const std::vector<std::pair<std::string, std::string>> sound = {
        {"xl/workbook.xml", R"(<workbook><sheet name="A" id="r1"/></workbook>)"},
        {"xl/_rels/workbook.xml.rels", R"(<a><Relationship Id="r1" Target="worksheets/s.xml"/></a>)"},
        {"xl/styles.xml", R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs>)"},
        {"xl/sharedStrings.xml", "<sst><si><t>ID</t></si></sst>"},
        {"xl/worksheets/s.xml", R"(<row><c r="B1" t="s"><v>0</v></c><c s="1"><v>45000.5</v></c></row>)"}};
    for (std::size_t i = 0; i < sound.size(); ++i) {
        auto parts = sound;
        parts[i].second = bytes;
        check_walk(test::packed(parts, "zip"));
    }
}

void check_errors(std::string_view bytes) {
    input::Cleaner cleaner;
    for (const catalog::Diagnosis& found : catalog::ErrorCatalog::with()->explain(cleaner.clean(bytes))) {
        promise(found.entry != nullptr && !found.meaning.empty(), "each error that is known has a meaning");
    }
}

struct StageTarget {
    std::string_view name;
    void (*check)(std::string_view bytes);
};
constexpr auto stage_targets = std::to_array<StageTarget>({{"walk", check_walk},
                                                           {"text", check_text},
                                                           {"wraps", check_wraps},
                                                           {"typed", check_typed},
                                                           {"dml", check_dml},
                                                           {"macros", check_macros},
                                                           {"masking", check_masking},
                                                           {"block", check_block},
                                                           {"table_rows", check_table_rows},
                                                           {"values", check_values},
                                                           {"workbook", check_workbook},
                                                           {"errors", check_errors}});

} // namespace

std::vector<std::string> target_names() {
    std::vector<std::string> names;
    for (const formats::Format& format : formats::all_formats()) {
        names.emplace_back(format.name);
    }
    for (const StageTarget& target : stage_targets) {
        names.emplace_back(target.name);
    }
    return names;
}

void check(std::string_view target, std::string_view bytes) {
    if (const formats::Format* format = formats::find_format(target)) {
        check_format(*format, bytes);
        return;
    }
    const auto found = std::ranges::find(stage_targets, target, &StageTarget::name);
    promise(found != stage_targets.end(), "the target exists");
    found->check(bytes);
}

} // namespace lostrow::fuzz
