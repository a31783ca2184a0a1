#pragma once

#include "lostrow/formats/format.hpp"
#include "lostrow/store/ingest.hpp"
#include "store/classify_block.hpp"
#include "store/ordered_pool.hpp"
#include "store/source_tally.hpp"

namespace lostrow::store {

/// Stores what parsers read, one file after another. Blocks are compressed, indexed and classified on all threads,
/// and written in order by the caller's.
class SourceWriter final : public formats::RecordSink {
public:
    SourceWriter(Database& db, const catalog::Catalog& catalog, const IngestOptions& options);

    void begin(std::int64_t source_id, const formats::Format& format);
    /// False if the parser made nothing of the file.
    bool finish();

    /// The line after the last record so far.
    std::int64_t next_line() const;

    void record(const Record& record) override;
    void event(Event event) override;
    void change(Change change) override;
    void setting(Setting setting) override;
    void problem(Problem problem) override;
    void describe(formats::FileFacts facts) override;

private:
    struct BlockJob {
        std::string_view format;
        Block block;
        PackedBlock packed;
        std::string words;
        Classified classified;
    };

    void submit_block();
    std::unique_ptr<BlockJob> write_oldest_block();

    Database& db_;
    RowWriter rows_;
    EventWriter events_;
    SourceTally tally_;
    Statement block_;
    Statement block_data_;
    Statement block_words_;
    Statement description_;

    std::int64_t source_id_ = 0;
    std::string_view format_;
    formats::FileFacts facts_;
    Templates templates_;
    std::int64_t rows_written_ = 0;
    std::int64_t problems_ = 0;
    std::int64_t next_line_ = 0;
    std::unique_ptr<BlockJob> filling_;
    OrderedPool<BlockJob> pool_;
};

} // namespace lostrow::store
