#include "formats/renumbering_parser.hpp"

#include "lostrow/model/text.hpp"

namespace lostrow::formats {
namespace {

class RenumberingSink final : public RecordSink {
public:
    RenumberingSink(const input::LineMap& map, RecordSink& sink) : map_(map), sink_(sink) {}

    void record(const Record& mended) override {
        std::string raw;
        std::int64_t line = mended.line;
        for (const std::string_view text : split(mended.raw, '\n')) {
            raw.append(line == mended.line ? 0 : pieces_in(line - 1), '\n').append(text);
            ++line;
        }
        Record record = mended;
        record.line = map_.in_file(mended.line);
        record.raw = raw;
        sink_.record(record);
        if (const std::size_t last_pieces = pieces_in(line - 1); last_pieces > 1) {
            const std::string emptied(last_pieces - 2, '\n');
            sink_.record(
                {.kind = RecordKind::filler, .line = map_.in_file(line - 1) + 1, .text = emptied, .raw = emptied});
        }
    }
    void event(Event event) override { sink_.event(renumbered(std::move(event))); }
    void change(Change change) override { sink_.change(renumbered(std::move(change))); }
    void setting(Setting setting) override { sink_.setting(renumbered(std::move(setting))); }
    void problem(Problem problem) override { sink_.problem(renumbered(std::move(problem))); }
    void describe(FileFacts facts) override { sink_.describe(std::move(facts)); }

private:
    template <class Row>
    Row renumbered(Row row) const {
        row.line = map_.in_file(row.line);
        return row;
    }
    std::size_t pieces_in(std::int64_t line) const {
        return static_cast<std::size_t>(map_.in_file(line + 1) - map_.in_file(line));
    }

    const input::LineMap& map_;
    RecordSink& sink_;
};

class RenumberingParser final : public Parser {
public:
    RenumberingParser(std::unique_ptr<Parser> parser, const input::LineMap& map)
        : parser_(std::move(parser)), map_(map) {}

    void feed(std::string_view chunk, RecordSink& sink) override {
        renumbering(sink, [&](RecordSink& inner) { parser_->feed(chunk, inner); });
    }
    void finish(RecordSink& sink) override {
        renumbering(sink, [&](RecordSink& inner) { parser_->finish(inner); });
    }

private:
    template <class Work>
    void renumbering(RecordSink& sink, const Work& work) {
        RenumberingSink inner(map_, sink);
        try {
            work(inner);
        } catch (const Error& error) {
            if (error.problem().line == 0) { // Such as a fault of the case file, which must keep its type.
                throw;
            }
            Problem problem = error.problem();
            problem.line = map_.in_file(problem.line);
            throw Error(std::move(problem));
        }
    }

    std::unique_ptr<Parser> parser_;
    const input::LineMap& map_;
};

} // namespace

std::unique_ptr<Parser> renumbering_parser(std::unique_ptr<Parser> parser, const input::LineMap& map) {
    return std::make_unique<RenumberingParser>(std::move(parser), map);
}

} // namespace lostrow::formats
