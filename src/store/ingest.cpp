#include "lostrow/store/ingest.hpp"

#include "input/digest.hpp"
#include "input/relay.hpp"
#include "lostrow/formats/reading.hpp"
#include "lostrow/model/text.hpp"
#include "store/source_list.hpp"
#include "store/source_writer.hpp"
#include "store/sqlite.hpp"

#include <algorithm>
#include <set>

namespace lostrow::store {
namespace {

/// What `work` threw about the input, if anything. A fault of the case file is not the input's, and passes.
template <class Work>
std::optional<Problem> fault_in(const Work& work) {
    try {
        work();
        return std::nullopt;
    } catch (const StorageError&) {
        throw;
    } catch (const Error& error) {
        return error.problem();
    }
}

const formats::Format& format_named(const std::string& name) {
    if (const formats::Format* format = formats::find_format(name)) {
        return *format;
    }
    std::vector<std::string> names;
    for (const formats::Format& format : formats::all_formats()) {
        names.emplace_back(format.name);
    }
    throw Error("there is no format named '" + name + "'", "the formats are " + join(names, ", "));
}

DateOrder stated_date_order(Database& db) {
    const auto stated = db.texts("SELECT value FROM fact WHERE kind = 'date_order' AND NOT withdrawn");
    return date_order_named(stated.empty() ? "" : stated.back());
}

class Ingestion final : public input::Visitor {
public:
    Ingestion(Database& db, const catalog::Catalog& catalog, const IngestOptions& options)
        : db_(db), options_(options), date_order_(stated_date_order(db)), sources_(db), writer_(db, catalog, options) {
        for (const FormatOverride& forced : options.format_overrides) {
            format_named(forced.format);
        }
    }

    void read_all(const std::vector<Input>& inputs, Side side) {
        side_ = side;
        std::vector<std::string> paths;
        for (const Input& one : inputs) {
            if (one.side == side && one.content) {
                read_with_side_.insert(side == Side::unstated ? "" : one.path);
                input::walk_memory(one.path, *one.content, options_.limits, *this);
            } else if (one.side == side) {
                paths.push_back(one.path);
            }
        }
        const std::string& case_path = db_.native().path;
        if (!paths.empty()) {
            input::walk(paths, options_.limits, *this,
                        case_path.empty() ? std::vector<std::string>{}
                                          : std::vector{case_path, case_path + "-journal"});
        }
    }

    IngestResult take_result() { return std::move(result_); }

private:
    void file(input::InputFile& file) override {
        const formats::ParseOptions options{file.name(), date_order_, side_, options_.limits, options_.keeps_wraps};
        formats::Reading how;
        if (auto fault = fault_in([&] { how = formats::choose_reading(file, forced_format(file.name()), options); })) {
            fault->file = file.name();
            failed(*fault);
        } else if (how.format != nullptr) {
            read(file, how, *formats::make_parser(how, file, options));
        } else if (side_ != Side::unstated) {
            failed({.message = "no table definitions or counts were found in it",
                    .help = "DDL is CREATE TABLE statements; counts are lines of table and number",
                    .file = file.name()});
        } else if (file.head_bytes().empty()) {
            skipped(file.name(), "it is empty");
        } else {
            skipped(file.name(), file.head_text().empty() ? "binary, and in no format that lostrow reads"
                                                          : "text in no format that lostrow reads");
        }
    }

    void skipped(const std::string& name, const std::string& reason) override {
        skip({.message = reason, .file = name});
    }

    void unopened(const Problem& what) override { skip(what); }

    void skip(const Problem& why) {
        if (side_ != Side::unstated) { // The user counts on this one.
            failed(why);
            return;
        }
        if (read_with_side_.contains(why.file)) { // A member of an archive that an option named.
            return;
        }
        sources_.list_unread(why.file, "skipped", why);
        result_.skipped.push_back(why);
    }

    void failed(const Problem& problem) override {
        std::erase_if(result_.skipped, [&](const Problem& earlier) { return earlier.file == problem.file; });
        sources_.list_unread(problem.file, "failed", problem);
        result_.unread.push_back(problem);
    }

    void progress(std::int64_t done, std::int64_t total) override {
        if (options_.progress) {
            options_.progress(done, total);
        }
    }

    std::string code_page(const std::string& name) const override {
        return input::code_page_for(options_.encodings, name);
    }

    bool takes_sha256() const override { return options_.takes_sha256; }

    const formats::Format* forced_format(std::string_view name) const {
        const FormatOverride* chosen = option_for_file(options_.format_overrides, name);
        // One format for all files is not meant for counts and DDL.
        const bool applies = chosen != nullptr && (!chosen->glob.empty() || side_ == Side::unstated);
        return applies ? &format_named(chosen->format) : nullptr;
    }

    /// The first fault, if there is one. This thread unpacks, decodes and masks, while another parses and stores.
    std::optional<Problem> feed_from(input::InputFile& file, const formats::Reading& how,
                                     const input::ChunkHandler& feed) const {
        // The parser of mended lines asks the file for their numbers, so it must keep in step.
        input::Relay relay(feed, options_.threads != 1 && !how.is_mended);
        const input::ChunkHandler pass_on = [&](std::string_view chunk) { relay.add(chunk); };
        const std::optional<Problem> reading_fault =
            fault_in([&] { how.format->is_binary ? file.read_bytes(pass_on) : file.read_text(pass_on); });
        const std::optional<Problem> parsing_fault = fault_in([&] { relay.finish(); });
        return parsing_fault ? parsing_fault : reading_fault;
    }

    void read(input::InputFile& file, const formats::Reading& how, formats::Parser& parser) {
        const formats::Format& format = *how.format;
        writer_.begin(sources_.begin(format, side_), format);
        // Copies of a log are matched line for line later. Copies of a table are known only by their whole text.
        const bool is_table = !format.is_binary && !format.is_log && format.lines.starts_line == nullptr;
        input::Digest text_hash;
        const formats::TextMask mask = format.make_mask == nullptr ? nullptr : format.make_mask();
        const input::ChunkHandler feed = [&](std::string_view chunk) {
            if (is_table) {
                text_hash.add(chunk);
            }
            mask ? parser.feed(mask(chunk), writer_) : parser.feed(chunk, writer_);
        };
        std::optional<Problem> fault = feed_from(file, how, feed);
        const std::optional<Problem> closing_fault = fault_in([&] { parser.finish(writer_); });
        if (fault && fault->line == 0 && !format.is_binary) {
            fault->line = writer_.next_line();
        }
        fault = fault ? fault : closing_fault;

        SourceList::Reading reading{.name = file.name(), .status = "read"};
        const std::optional<Problem> hashing_fault = fault_in([&] { reading.sha256 = file.sha256(); });
        fault = fault ? fault : hashing_fault;
        reading.notes = join(file.notes(), "; ");
        reading.is_as_told = options_.keeps_wraps || !code_page(file.name()).empty();
        if (fault) {
            fault->file = file.name();
            writer_.problem(*fault);
            result_.unread.push_back(*fault);
            reading.reason = fault->message + (fault->help.empty() ? "" : "; " + fault->help);
        }
        if (is_table && !fault) {
            reading.text_hash = text_hash.finish();
            writer_.describe({.attrs = Attributes().text("text_hash", reading.text_hash)});
        }
        if (Attributes attributes = file.attributes(); !attributes.empty()) {
            writer_.describe({.attrs = std::move(attributes)});
        }
        const bool kept_anything = writer_.finish();
        if (fault) {
            reading.status = kept_anything ? "partial" : "failed";
        } else if (!kept_anything && !file.head_text().empty() &&
                   !formats::detect_format({file.name(), file.head_bytes(), file.head_text(), side_})) {
            // Only --input-format brings a file here: it must not make an empty success.
            reading.status = "failed";
            reading.reason = "no line of it is in the format " + std::string(format.name);
            result_.unread.push_back({.message = reading.reason, .help = "check --input-format", .file = file.name()});
        }
        sources_.end(reading);
        result_.recognised += reading.status == "failed" ? 0 : 1;
    }

    Database& db_;
    const IngestOptions& options_;
    DateOrder date_order_;
    Side side_ = Side::unstated;
    std::set<std::string> read_with_side_;
    SourceList sources_;
    SourceWriter writer_;
    IngestResult result_;
};

} // namespace

IngestResult ingest(Database& db, const catalog::Catalog& catalog, const std::vector<Input>& inputs,
                    const IngestOptions& options) {
    Ingestion ingestion(db, catalog, options);
    for (const Side side : {Side::source, Side::target, Side::unstated}) {
        ingestion.read_all(inputs, side);
    }
    return ingestion.take_result();
}

} // namespace lostrow::store
