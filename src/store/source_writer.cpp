#include "store/source_writer.hpp"

#include "lostrow/model/text.hpp"
#include "store/connection.hpp"
#include "store/word_filter.hpp"

namespace lostrow::store {
namespace {

constexpr std::int64_t max_problems = 1000;

} // namespace

SourceWriter::SourceWriter(Database& db, const catalog::Catalog& catalog, const IngestOptions& options)
    : db_(db), rows_(db), events_(db), tally_(db), block_(db.prepare("INSERT INTO block VALUES (NULL, ?, ?, ?, ?, ?)")),
      block_data_(db.prepare("INSERT INTO block_data VALUES (?, ?, ?)")),
      block_words_(db.prepare("INSERT INTO block_words VALUES (?, ?)")),
      description_(db.prepare("UPDATE source SET task = ?, host = ?, attrs = ? WHERE id = ?")),
      pool_(options.threads, [&catalog, &repeated = events_.repeated(), indexes_words = options.indexes_words,
                              packing = is_temporary(db) ? Packing::quick : Packing::small](BlockJob& job) {
          job.block.pack(job.packed, packing);
          if (indexes_words) {
              build_word_filter({job.block.text(), job.block.separate_text()}, job.words);
          }
          classify_block(catalog, job.format, job.block, repeated, job.classified);
      }) {}

void SourceWriter::begin(std::int64_t source_id, const formats::Format& format) {
    source_id_ = source_id;
    format_ = format.name;
    facts_ = {};
    templates_.clear();
    rows_written_ = problems_ = next_line_ = 0;
    tally_.begin(source_id, format.is_binary);
}

bool SourceWriter::finish() {
    if (filling_ && filling_->block.size() > 0) {
        submit_block();
    }
    while (!pool_.empty()) {
        filling_ = write_oldest_block();
    }
    if (problems_ > max_problems) {
        rows_.problem(source_id_, {.message = counted(problems_ - max_problems, "more problem") + " not listed"});
    }
    events_.finish_file();
    rows_.finish_file();
    rows_.templates(source_id_, templates_);
    tally_.finish();
    description_.run(or_null(facts_.task), or_null(facts_.host), facts_.attrs.to_json(), source_id_);
    return tally_.records() + rows_written_ > 0;
}

std::int64_t SourceWriter::next_line() const {
    if (!filling_ || filling_->block.size() == 0) {
        return next_line_;
    }
    const Record last = filling_->block.record(filling_->block.size() - 1);
    return last.line + 1 + std::ranges::count(last.raw, '\n');
}

void SourceWriter::record(const Record& record) {
    if (!filling_) {
        filling_ = std::make_unique<BlockJob>();
    }
    filling_->block.add(record);
    if (filling_->block.is_full()) {
        submit_block();
    }
}

void SourceWriter::submit_block() {
    next_line_ = next_line();
    filling_->format = format_;
    pool_.add(std::move(filling_));
    filling_ = pool_.full() ? write_oldest_block() : nullptr;
}

std::unique_ptr<SourceWriter::BlockJob> SourceWriter::write_oldest_block() {
    std::unique_ptr<BlockJob> job = pool_.take();
    const SourceTally::Extent extent = tally_.add(job->block);
    block_.run(source_id_, job->block.line(0), extent.last_line, extent.earliest, extent.latest);
    const std::int64_t id = db_.last_insert_id();
    block_data_.run(id, Blob{job->packed.text}, Blob{job->packed.layout});
    block_words_.run(id, Blob{job->words});
    events_.add_classified(source_id_, job->classified.events);
    templates_.merge(job->classified.templates);
    job->block.clear();
    return job;
}

void SourceWriter::event(Event event) {
    ++rows_written_;
    events_.add_parsed(source_id_, std::move(event));
}

void SourceWriter::change(Change change) {
    ++rows_written_;
    rows_.change(source_id_, change);
}

void SourceWriter::setting(Setting setting) {
    ++rows_written_;
    rows_.setting(source_id_, setting);
}

void SourceWriter::problem(Problem problem) {
    if (problems_++ < max_problems) {
        rows_.problem(source_id_, problem);
    }
}

void SourceWriter::describe(formats::FileFacts facts) {
    if (!facts.task.empty()) {
        facts_.task = std::move(facts.task);
    }
    if (!facts.host.empty()) {
        facts_.host = std::move(facts.host);
    }
    for (const Attributes::Entry& entry : facts.attrs.entries()) {
        facts_.attrs.json(entry.name, entry.json);
    }
}

} // namespace lostrow::store
