#include "input/text_reader.hpp"

#include "input/stream.hpp"
#include "lostrow/model/text.hpp"

namespace lostrow::input {

std::string unfiltered_sample(const Encoding& encoding, std::string_view head) {
    constexpr std::size_t sample_characters = 32 << 10;
    Decoder decoder(encoding);
    Cleaner cleaner;
    return std::string(cleaner.clean(decoder.decode(head.substr(0, sample_characters * encoding.unit_bytes), true)));
}

Wrapping wrapping_of(std::string_view sample, const LineRules& rules) {
    PasteFilter paste(sample);
    return find_wrapping(sample, paste.strip(sample), rules);
}

TextReader::TextReader(const Encoding& encoding, std::string_view sample, std::int64_t max_line_bytes,
                       ChunkHandler handle)
    : encoding_(encoding), max_line_bytes_(max_line_bytes), handle_(std::move(handle)), decoder_(encoding),
      paste_(sample), masker_(sample) {}

void TextReader::unwrap(const Wrapping& wrapping, LineMap& map) {
    map = {};
    wrapping_ = wrapping;
    if (wrapping.needs_mending()) {
        unwrapper_.emplace(wrapping, max_line_bytes_, map);
    }
}

void TextReader::feed(std::string_view chunk) {
    std::string_view text = decoder_.decode(chunk);
    if (const std::size_t end = text.find('\n'); end != std::string_view::npos && !partial_line_.empty()) {
        hold(text.substr(0, end));
        pass_on(partial_line_.append("\n"));
        partial_line_.clear();
        text.remove_prefix(end + 1);
    }
    const std::size_t whole = text.rfind('\n') + 1;
    pass_on(text.substr(0, whole));
    hold(text.substr(whole));
}

void TextReader::finish() {
    pass_on(partial_line_.append(decoder_.finish()));
    if (unwrapper_) {
        deliver(unwrapper_->finish());
    }
}

void TextReader::hold(std::string_view text) {
    if (std::ssize(partial_line_) + std::ssize(text) > max_line_bytes_) {
        if (unwrapper_) {
            deliver(unwrapper_->finish());
        }
        throw past_limit("a line is longer than " + counted(max_line_bytes_, "byte"), "record-bytes");
    }
    partial_line_.append(text);
}

void TextReader::pass_on(std::string_view lines) {
    const std::string_view as_sent = cleaner_.clean(lines);
    const std::string_view stripped = paste_.strip(as_sent);
    deliver(unwrapper_ ? unwrapper_->mend(as_sent, stripped) : stripped);
}

/// Credentials are looked for last, since a wrap can split their names.
void TextReader::deliver(std::string_view lines) {
    lines = masker_.mask(lines);
    if (!lines.empty()) {
        handle_(lines);
    }
}

std::vector<std::string> TextReader::notes() const {
    std::vector<std::string> notes = paste_.notes();
    if (encoding_.unit_bytes > 1) {
        notes.emplace_back(encoding_.unit_bytes == 2 ? "UTF-16" : "UTF-32");
    }
    if (!encoding_.code_page.empty()) {
        notes.push_back("read as " + encoding_.code_page);
    }
    if (cleaner_.met_code_page()) {
        notes.emplace_back("not UTF-8, read as Windows-1252 (see --encoding)");
    }
    if (wrapping_.is_double_spaced) {
        notes.emplace_back("double spacing removed");
    }
    if (wrapping_.breaks != Wrapping::Breaks::none) {
        notes.emplace_back("wrapped lines joined");
    }
    if (decoder_.dropped_nuls()) {
        notes.emplace_back("NUL bytes dropped");
    }
    if (masker_.masked_any()) {
        notes.emplace_back("credentials masked");
    }
    return notes;
}

} // namespace lostrow::input
