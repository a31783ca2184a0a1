#pragma once

#include "input/container.hpp"
#include "input/digest.hpp"
#include "input/text_reader.hpp"

namespace lostrow::input {

/// What a container says of a log that was inside it.
struct Origin {
    std::string note; ///< For `sources`.
    bool is_search = false;
    std::string excerpt; ///< Any other reason why this is only part of the log.
    std::string stream;  ///< The log's name in the service that kept it.
};

/// What a visitor is handed: a source that holds no further archive.
class StreamedFile final : public InputFile {
public:
    StreamedFile(std::string name, Source& source, const Limits& limits, Digest::Kind digest,
                 const std::string& code_page = {});

    const std::string& name() const override { return name_; }
    std::string_view head_bytes() override { return source_.head(); }
    std::string_view head_text() override;
    Wrapping find_wrapping(const LineRules& rules) const override { return wrapping_of(sample_, rules); }
    void unwrap(const Wrapping& wrapping) override;
    const LineMap& line_map() const override { return line_map_; }
    void read_bytes(const ChunkHandler& handle) override;
    void read_text(const ChunkHandler& handle) override;
    std::string sha256() override;
    std::vector<std::string> notes() const override;
    bool is_excerpt() const override { return origin_.is_search || !origin_.excerpt.empty() || skips_lines_; }
    Attributes attributes() const override;

    /// Whole lines of UTF-8, for values that are compared and not kept: nothing is masked, stripped or hashed.
    /// Throws Error for a binary file.
    void read_values(const ChunkHandler& handle);

    /// Whether the visitor began to read, and so heard of any failure that mattered to it.
    bool was_read() const { return was_read_; }

    std::optional<Container> container();
    /// For unwrapping a container: UTF-8 that is cut anywhere but inside a character. Empty at the end.
    std::string_view next_unfiltered_text();
    /// For a log that was unwrapped. `digest` is the container's, if this log was all of it.
    void came_from(Origin origin, std::string digest);

private:
    void skip_leading_nuls();
    std::string_view next_chunk();
    void learn_from(const TextReader& reader);

    std::string name_;
    Source& source_;
    const Limits& limits_;
    Digest hash_;
    std::string digest_;
    std::size_t leading_nuls_ = 0;
    std::optional<Encoding> encoding_;
    std::string sample_;
    Wrapping wrapping_;
    LineMap line_map_;
    std::optional<std::string> head_text_;
    bool head_text_is_all_ = false;
    bool was_read_ = false;

    Origin origin_;
    std::vector<std::string> notes_;
    bool skips_lines_ = false;

    std::optional<Decoder> decoder_;
    Cleaner cleaner_;
    std::optional<Unquoter> unquoter_;
    std::string unquoted_;
    std::string unfiltered_;
    std::size_t unfiltered_given_ = 0;
};

} // namespace lostrow::input
