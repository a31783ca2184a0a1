#include "lostrow/formats/reading.hpp"

#include "formats/renumbering_parser.hpp"

#include <algorithm>

namespace lostrow::formats {
namespace {

/// What a parser makes of the start of a file.
class Trial final : public RecordSink {
public:
    Trial(const Format& format, std::string_view text, const ParseOptions& options) {
        try {
            const std::unique_ptr<Parser> parser = format.make_parser(options);
            parser->feed(text, *this);
            parser->finish(*this);
        } catch (const Error&) {
            ++troubles;
        }
    }

    std::int64_t troubles = 0;
    std::int64_t changes = 0;
    std::int64_t results = 0;

private:
    void record(const Record& record) override { troubles += record.kind == RecordKind::unparsed ? 1 : 0; }
    void event(Event /*event*/) override { ++results; }
    void change(Change /*change*/) override {
        ++changes;
        ++results;
    }
    void setting(Setting /*setting*/) override { ++results; }
    void problem(Problem /*problem*/) override { ++troubles; }
    void describe(FileFacts /*facts*/) override {}
};

/// The surer the wraps, the less that mending must gain. Pieces can be misread as rows, so more is not always better.
bool is_improvement(const input::Wrapping& wrapping, const Trial& before, const Trial& mended) {
    if (mended.troubles != before.troubles) {
        return mended.troubles < before.troubles && (mended.results > 0 || wrapping.rules.starts_line != nullptr);
    }
    const bool knows_lines = wrapping.rules.starts_line != nullptr;
    if (wrapping.is_proved() || (knows_lines && wrapping.breaks == input::Wrapping::Breaks::none)) {
        return !knows_lines || mended.changes >= before.changes;
    }
    const bool is_likely = wrapping.proof == input::Wrapping::Proof::likely;
    return mended.results > before.results || (is_likely && mended.results == before.results);
}

/// Each mends more than the one before.
std::vector<input::Wrapping> mendings_for(const input::InputFile& file, const input::LineRules& rules) {
    std::vector<input::Wrapping> mendings;
    const input::Wrapping found = file.find_wrapping(rules);
    if (found.is_double_spaced) {
        mendings.push_back({.rules = rules, .is_double_spaced = true});
    }
    if (found.breaks != input::Wrapping::Breaks::none) {
        mendings.push_back(found);
    }
    return mendings;
}

const Format* format_of(input::InputFile& file, Side side) {
    return detect_format({file.name(), file.head_bytes(), file.head_text(), side});
}

/// Wraps can hide what a file is, so each format's rules get a turn.
Reading reading_once_mended(input::InputFile& file, Side side) {
    std::vector<input::LineRules> tried;
    for (const Format& candidate : all_formats()) {
        if (std::ranges::find(tried, candidate.lines) != tried.end()) {
            continue;
        }
        tried.push_back(candidate.lines);
        for (const input::Wrapping& wrapping : mendings_for(file, candidate.lines)) {
            file.unwrap(wrapping);
            if (const Format* format = format_of(file, side); format != nullptr && format->lines == candidate.lines) {
                return {format, true};
            }
            file.unwrap({});
        }
    }
    return {};
}

} // namespace

Reading choose_reading(input::InputFile& file, const Format* forced, const ParseOptions& options) {
    Reading reading = {forced != nullptr ? forced : format_of(file, options.side)};
    if (options.keeps_wraps) {
        return reading;
    }
    if (reading.format == nullptr) {
        return reading_once_mended(file, options.side);
    }
    if (reading.format->is_binary) {
        return reading;
    }
    input::Wrapping kept;
    for (const input::Wrapping& wrapping : mendings_for(file, reading.format->lines)) {
        const Trial before(*reading.format, file.head_text(), options);
        file.unwrap(wrapping);
        const Format* format = forced != nullptr ? forced : format_of(file, options.side);
        if (format != nullptr && is_improvement(wrapping, before, Trial(*format, file.head_text(), options))) {
            reading = {format, true};
            kept = wrapping;
        } else {
            file.unwrap(kept);
        }
    }
    return reading;
}

std::unique_ptr<Parser> make_parser(const Reading& reading, const input::InputFile& file, const ParseOptions& options) {
    std::unique_ptr<Parser> parser = reading.format->make_parser(options);
    return reading.is_mended ? renumbering_parser(std::move(parser), file.line_map()) : std::move(parser);
}

} // namespace lostrow::formats
