#pragma once

#include "lostrow/model/record.hpp"

#include <functional>
#include <vector>

namespace lostrow::store {

/// A block as it is stored: two zstd frames. The text holds each record's lines and a line feed. The layout holds
/// varints: the messages that differ from their lines; the distinct shapes (kind, severity, time precision, offset,
/// component, thread, code, task); then each record's shape, line, length, message bounds and time.
struct PackedBlock {
    std::string text;
    std::string layout;
};

enum class Packing : std::uint8_t { small, quick };

/// About 256 KB of consecutive records of one file. It keeps how each was parsed, so reading needs no parser.
class Block {
public:
    /// What many records of a block share.
    struct Shape {
        RecordKind kind = RecordKind::message;
        Severity severity = Severity::none;
        bool has_time = false;
        int digits = 0;
        std::optional<int> offset_minutes;
        std::string component;
        std::string thread;
        std::string code;
        std::string task;
    };

    void add(const Record& record);
    /// Keeps its memory for the next use.
    void clear();

    bool is_full() const;
    std::size_t size() const { return entries_.size(); }
    /// Valid until the block changes.
    Record record(std::size_t index) const;
    std::string_view message(std::size_t index) const {
        const Entry& entry = entries_[index];
        return {(entry.text_is_separate ? separate_.data() : text_.data() + entry.raw_begin) + entry.text_begin,
                entry.text_size};
    }
    /// Where the next record begins in `text`.
    std::size_t end_offset(std::size_t index) const { return entries_[index].raw_begin + entries_[index].raw_size + 1; }
    bool has_separate_message(std::size_t index) const { return entries_[index].text_is_separate; }
    std::int64_t line(std::size_t index) const { return entries_[index].line; }
    Micros local_time(std::size_t index) const { return entries_[index].local; }
    std::size_t shape_index(std::size_t index) const { return entries_[index].shape; }
    const std::vector<Shape>& shapes() const { return shapes_; }

    /// Every record's raw text, each followed by '\n'.
    std::string_view text() const { return text_; }
    /// The messages that are no part of their raw text, each followed by '\n'.
    std::string_view separate_text() const { return separate_; }

    void pack(PackedBlock& packed, Packing packing) const;
    /// False if the data is damaged. The block is left with no records if `is_wanted` accepts neither of its texts.
    bool unpack(std::string_view text_frame, std::string_view layout_frame,
                const std::function<bool(std::string_view)>& is_wanted = {});

private:
    struct Entry {
        std::int64_t line = 0;
        Micros local = 0;
        std::size_t raw_begin = 0;
        std::size_t raw_size = 0;
        std::size_t text_begin = 0; ///< In its raw text, or in `separate_`.
        std::size_t text_size = 0;
        std::uint32_t shape = 0;
        bool text_is_separate = false;
    };

    std::uint32_t shape_of(const Record& record);

    std::string text_;
    std::string separate_;
    std::vector<Entry> entries_;
    std::vector<Shape> shapes_;
    std::array<std::uint32_t, 1024> recent_shapes_{}; ///< By hash. A collision only stores a shape twice.
};

} // namespace lostrow::store
