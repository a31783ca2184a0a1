#include "input/streamed_file.hpp"

#include "lostrow/model/text.hpp"

#include <algorithm>

namespace lostrow::input {
namespace {

constexpr std::size_t nul_page_bytes = 4096;

/// Without a last character that the next chunk may complete.
std::string_view whole_characters(std::string_view text) {
    for (std::size_t back = 1; back <= std::min<std::size_t>(3, text.size()); ++back) {
        if (static_cast<unsigned char>(text[text.size() - back]) >= 0xC0) {
            return text.substr(0, text.size() - back);
        }
    }
    return text;
}

} // namespace

StreamedFile::StreamedFile(std::string name, Source& source, const Limits& limits, Digest::Kind digest,
                           const std::string& code_page)
    : name_(std::move(name)), source_(source), limits_(limits), hash_(digest) {
    skip_leading_nuls();
    encoding_ = detect_encoding(source_.head(), code_page);
    if (encoding_) {
        sample_ = unfiltered_sample(*encoding_, source_.head());
    }
}

/// A log that was emptied while its writer held it open starts with as many NULs as it once had bytes.
void StreamedFile::skip_leading_nuls() {
    while (true) {
        const std::string_view head = source_.head();
        const std::size_t nuls = std::min(head.find_first_not_of('\0'), head.size()) / nul_page_bytes * nul_page_bytes;
        if (nuls == 0) {
            return;
        }
        hash_.add(head.substr(0, nuls));
        leading_nuls_ += nuls;
        source_.drop_from_head(nuls);
    }
}

std::string_view StreamedFile::head_text() {
    if (!head_text_ && encoding_) {
        head_text_.emplace();
        // A line that is too long is for `read_text` to report.
        TextReader reader(*encoding_, sample_, 4 * Source::chunk_bytes,
                          [&](std::string_view text) { head_text_->append(text); });
        reader.unwrap(wrapping_, line_map_);
        reader.feed(source_.head());
        reader.finish();
        learn_from(reader);
        head_text_is_all_ =
            source_.head_is_all() && !reader.has_stopped() && std::ssize(*head_text_) <= limits_.record_bytes;
    }
    return head_text_ ? std::string_view(*head_text_) : "";
}

void StreamedFile::unwrap(const Wrapping& wrapping) {
    wrapping_ = wrapping;
    head_text_.reset();
    head_text_is_all_ = false;
}

std::string_view StreamedFile::next_chunk() {
    const std::string_view chunk = source_.next();
    if (digest_.empty()) {
        hash_.add(chunk);
    }
    return chunk;
}

void StreamedFile::read_bytes(const ChunkHandler& handle) {
    was_read_ = true;
    for (; leading_nuls_ > 0; leading_nuls_ -= nul_page_bytes) {
        handle(std::string(nul_page_bytes, '\0'));
    }
    for (std::string_view chunk = next_chunk(); !chunk.empty(); chunk = next_chunk()) {
        handle(chunk);
    }
}

void StreamedFile::read_text(const ChunkHandler& handle) {
    was_read_ = true;
    if (head_text_is_all_) {
        next_chunk();
        handle(*head_text_);
        return;
    }
    TextReader reader(encoding_.value_or(Encoding{}), sample_, limits_.record_bytes, handle);
    reader.unwrap(wrapping_, line_map_);
    const auto finish = [&] {
        reader.finish();
        learn_from(reader);
    };
    while (true) {
        std::string_view chunk;
        try {
            reader.throw_if_stopped();
            chunk = next_chunk();
        } catch (const Error&) {
            finish();
            throw;
        }
        if (chunk.empty()) {
            finish();
            return;
        }
        reader.feed(chunk);
    }
}

void StreamedFile::read_values(const ChunkHandler& handle) {
    was_read_ = true;
    if (!encoding_) {
        throw Error("it is not a text file", "pass the table's rows as CSV or .xlsx");
    }
    Decoder decoder(*encoding_);
    std::string partial_line;
    for (std::string_view chunk = source_.next(); !chunk.empty(); chunk = source_.next()) {
        std::string_view text = decoder.decode(chunk);
        if (const std::size_t first = text.find('\n'); first != text.npos) {
            const std::size_t last = text.rfind('\n');
            handle(cleaner_.clean(partial_line.append(text.substr(0, first + 1))));
            handle(cleaner_.clean(text.substr(first + 1, last - first)));
            partial_line.clear();
            text.remove_prefix(last + 1);
        }
        if (std::ssize(partial_line.append(text)) > limits_.record_bytes) {
            throw past_limit("a line is longer than " + counted(limits_.record_bytes, "byte"), "record-bytes");
        }
        decoder.throw_if_stopped();
    }
    handle(cleaner_.clean(partial_line.append(decoder.finish())));
}

void StreamedFile::learn_from(const TextReader& reader) {
    notes_ = reader.notes();
    skips_lines_ = reader.skips_lines();
}

std::optional<Container> StreamedFile::container() {
    if (!contains(sample_, "\n>") || !PasteFilter(sample_).is_quoted()) {
        return detect_container(sample_);
    }
    unquoter_.emplace();
    return detect_container(Unquoter().unquote(sample_));
}

std::string_view StreamedFile::next_unfiltered_text() {
    was_read_ = true;
    if (!decoder_) {
        decoder_.emplace(encoding_.value_or(Encoding{}));
    }
    while (true) {
        decoder_->throw_if_stopped();
        const std::string_view chunk = next_chunk();
        unfiltered_.erase(0, unfiltered_given_).append(decoder_->decode(chunk, chunk.empty()));
        const std::string_view given = chunk.empty() ? unfiltered_ : whole_characters(unfiltered_);
        unfiltered_given_ = given.size();
        std::string_view text = cleaner_.clean(given);
        if (unquoter_) {
            unquoted_ = unquoter_->unquote(text);
            text = unquoted_;
        }
        if (!text.empty() || chunk.empty()) {
            return text;
        }
    }
}

void StreamedFile::came_from(Origin origin, std::string digest) {
    origin_ = std::move(origin);
    digest_ = std::move(digest);
}

std::vector<std::string> StreamedFile::notes() const {
    std::vector<std::string> notes = notes_;
    if (!origin_.excerpt.empty()) {
        notes.insert(notes.begin(), "part of the log, because " + origin_.excerpt);
    }
    if (!origin_.note.empty() || skips_lines_) {
        notes.insert(notes.begin(), origin_.note.empty() ? "search results" : origin_.note);
    }
    return notes;
}

Attributes StreamedFile::attributes() const {
    Attributes attributes;
    if (!origin_.excerpt.empty()) {
        attributes.text("excerpt", origin_.excerpt);
    } else if (is_excerpt()) {
        attributes.flag("excerpt", true);
    }
    if (!origin_.stream.empty()) {
        attributes.text("log_stream", origin_.stream);
    }
    return attributes;
}

std::string StreamedFile::sha256() {
    if (!digest_.empty()) {
        return digest_;
    }
    try {
        while (!was_read_ && !next_chunk().empty()) {
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the source keeps the failure, and the walk reports it.
    }
    return digest_ = hash_.finish();
}

} // namespace lostrow::input
