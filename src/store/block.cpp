#include "store/block.hpp"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>

namespace lostrow::store {
namespace {

constexpr std::size_t block_bytes = std::size_t{256} << 10;
constexpr std::size_t block_records = 16'384; // Bounds a block of empty lines.

/// Writes varints into room that the caller has made.
class LayoutWriter {
public:
    static constexpr std::size_t max_number_bytes = 10;

    explicit LayoutWriter(char* room) : begin_(room), at_(room) {}

    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) {
            *at_++ = static_cast<char>(value | 0x80U);
        }
        *at_++ = static_cast<char>(value);
    }
    void difference(std::int64_t value) {
        number((static_cast<std::uint64_t>(value) << 1U) ^ (value < 0 ? ~std::uint64_t{0} : 0));
    }
    void text(std::string_view text) {
        number(text.size());
        at_ = std::ranges::copy(text, at_).out;
    }
    std::string_view written() const { return {begin_, at_}; }

private:
    char* begin_;
    char* at_;
};

/// Reads what LayoutWriter wrote. Past the end it gives zeros, and remembers.
class LayoutReader {
public:
    explicit LayoutReader(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
            const auto byte = static_cast<unsigned char>(rest_.front());
            rest_.remove_prefix(1);
            value |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) {
                return value;
            }
        }
        ok_ = false;
        return 0;
    }
    /// A number that must not exceed `limit`.
    std::uint64_t up_to(std::uint64_t limit) {
        const std::uint64_t value = number();
        ok_ = ok_ && value <= limit;
        return ok_ ? value : 0;
    }
    std::int64_t after(std::int64_t previous) {
        const std::uint64_t value = number();
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(previous) + ((value >> 1U) ^ (0 - (value & 1U))));
    }
    std::string_view text() {
        const std::uint64_t size = number();
        ok_ = ok_ && size <= rest_.size();
        const std::string_view value = rest_.substr(0, size);
        rest_.remove_prefix(value.size());
        return value;
    }
    bool ok() const { return ok_; }

private:
    std::string_view rest_;
    bool ok_ = true;
};

void compress(std::string_view bytes, std::string& frame, Packing packing) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    thread_local std::string scratch; // Grows only, so it is not zeroed for each block.
    scratch.resize(std::max(scratch.size(), ZSTD_compressBound(bytes.size())));
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, packing == Packing::small ? 1 : -15);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_hashLog, 11); // Its table then fits the fastest cache.
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, 7);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, packing == Packing::small ? 1 : 0);
    const std::size_t size = ZSTD_compress2(context.get(), scratch.data(), scratch.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) {
        throw std::bad_alloc(); // With room for the worst case, nothing else can fail.
    }
    frame.assign(scratch, 0, size);
}

bool decompress(std::string_view frame, std::string& bytes) {
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > (1ULL << 31U)) {
        return false;
    }
    bytes.resize(size);
    return ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), frame.data(), frame.size()) == size;
}

bool has_shape(const Record& record, const Block::Shape& shape) {
    return shape.severity == record.severity && shape.kind == record.kind && shape.component == record.component &&
           shape.thread == record.thread && shape.code == record.code && shape.task == record.task &&
           shape.has_time == record.time.has_value() &&
           (!record.time ||
            (shape.digits == record.time->digits && shape.offset_minutes == record.time->offset_minutes));
}

/// Names and numbers differ most at their ends.
std::uint64_t mix_ending(std::uint64_t hash, std::string_view field) {
    std::uint32_t ending = field.empty() ? 0 : static_cast<unsigned char>(field.back());
    if (field.size() >= sizeof ending) {
        std::memcpy(&ending, &field[field.size() - sizeof ending], sizeof ending);
    }
    return (hash + ending + field.size()) * 0x9E3779B97F4A7C15ULL;
}

} // namespace

std::uint32_t Block::shape_of(const Record& record) {
    auto hash = static_cast<std::uint64_t>(record.severity) * 4 + static_cast<std::uint64_t>(record.kind);
    hash = mix_ending(mix_ending(mix_ending(mix_ending(hash << 32U, record.component), record.thread), record.code),
                      record.task);
    std::uint32_t& slot = recent_shapes_[hash >> 54U];
    if (slot >= shapes_.size() || !has_shape(record, shapes_[slot])) {
        slot = static_cast<std::uint32_t>(shapes_.size());
        const Stamp time = record.time.value_or(Stamp{});
        shapes_.push_back({record.kind, record.severity, record.time.has_value(), time.digits, time.offset_minutes,
                           std::string(record.component), std::string(record.thread), std::string(record.code),
                           std::string(record.task)});
    }
    return slot;
}

void Block::add(const Record& record) {
    Entry entry{.line = record.line,
                .local = record.time ? record.time->local : 0,
                .raw_begin = text_.size(),
                .raw_size = record.raw.size(),
                .text_size = record.text.size(),
                .shape = shape_of(record)};
    const std::less_equal<> not_after;
    if (not_after(record.raw.data(), record.text.data()) &&
        not_after(std::to_address(record.text.end()), std::to_address(record.raw.end()))) {
        entry.text_begin = static_cast<std::size_t>(record.text.data() - record.raw.data());
    } else if (const std::size_t at = record.raw.find(record.text); at != std::string_view::npos) {
        entry.text_begin = at;
    } else {
        entry.text_is_separate = true;
        entry.text_begin = separate_.size();
        separate_.append(record.text) += '\n';
    }
    text_.append(record.raw) += '\n';
    entries_.push_back(entry);
}

void Block::clear() {
    text_.clear();
    separate_.clear();
    entries_.clear();
    shapes_.clear();
    recent_shapes_.fill(0);
}

bool Block::is_full() const {
    return text_.size() >= block_bytes || entries_.size() >= block_records;
}

Record Block::record(std::size_t index) const {
    const Entry& entry = entries_[index];
    const Shape& shape = shapes_[entry.shape];
    const std::string_view raw(text_.data() + entry.raw_begin, entry.raw_size);
    return {.kind = shape.kind,
            .line = entry.line,
            .time =
                shape.has_time ? std::optional(Stamp{entry.local, shape.digits, shape.offset_minutes}) : std::nullopt,
            .severity = shape.severity,
            .component = shape.component,
            .thread = shape.thread,
            .code = shape.code,
            .task = shape.task,
            .text = message(index),
            .raw = raw};
}

void Block::pack(PackedBlock& packed, Packing packing) const {
    std::size_t room =
        separate_.size() + (3 + 9 * shapes_.size() + 6 * entries_.size()) * LayoutWriter::max_number_bytes;
    for (const Shape& shape : shapes_) {
        room += shape.component.size() + shape.thread.size() + shape.code.size() + shape.task.size();
    }
    thread_local std::string buffer;
    buffer.resize(std::max(buffer.size(), room));
    LayoutWriter layout(buffer.data());
    layout.text(separate_);
    layout.number(shapes_.size());
    for (const Shape& shape : shapes_) {
        for (const int number : {static_cast<int>(shape.kind), static_cast<int>(shape.severity), shape.digits,
                                 (shape.has_time ? 1 : 0) + (shape.offset_minutes ? 1 : 0)}) {
            layout.number(static_cast<std::uint64_t>(number));
        }
        layout.difference(shape.offset_minutes.value_or(0));
        for (const std::string* field : {&shape.component, &shape.thread, &shape.code, &shape.task}) {
            layout.text(*field);
        }
    }
    layout.number(entries_.size());
    std::int64_t line = 0;
    Micros local = 0;
    for (const Entry& entry : entries_) {
        layout.number(std::uint64_t{entry.shape} * 2 + (entry.text_is_separate ? 1 : 0));
        layout.difference(entry.line - line);
        layout.number(entry.raw_size);
        layout.number(entry.text_begin);
        layout.number(entry.text_is_separate ? entry.text_size : entry.raw_size - entry.text_begin - entry.text_size);
        if (shapes_[entry.shape].has_time) {
            layout.difference(entry.local - local);
            local = entry.local;
        }
        line = entry.line;
    }
    compress(text_, packed.text, packing);
    compress(layout.written(), packed.layout, packing);
}

bool Block::unpack(std::string_view text_frame, std::string_view layout_frame,
                   const std::function<bool(std::string_view)>& is_wanted) {
    thread_local std::string layout;
    if (!decompress(text_frame, text_) || !decompress(layout_frame, layout)) {
        return false;
    }
    LayoutReader in(layout);
    separate_ = in.text();
    if (is_wanted && !is_wanted(text_) && !is_wanted(separate_)) {
        entries_.clear();
        return in.ok();
    }
    shapes_.resize(in.up_to(block_records));
    for (Shape& shape : shapes_) {
        shape.kind = static_cast<RecordKind>(in.up_to(static_cast<std::uint64_t>(RecordKind::unparsed)));
        shape.severity = static_cast<Severity>(in.up_to(static_cast<std::uint64_t>(Severity::verbose)));
        shape.digits = static_cast<int>(in.up_to(9));
        const std::uint64_t timing = in.up_to(2);
        const auto offset = static_cast<int>(in.after(0));
        shape.has_time = timing > 0;
        shape.offset_minutes = timing > 1 ? std::optional(offset) : std::nullopt;
        for (std::string* field : {&shape.component, &shape.thread, &shape.code, &shape.task}) {
            *field = in.text();
        }
    }
    entries_.resize(shapes_.empty() ? 0 : in.up_to(block_records));
    Entry next;
    for (Entry& entry : entries_) {
        const std::uint64_t tag = in.up_to(shapes_.size() * 2 - 1);
        next.shape = static_cast<std::uint32_t>(tag / 2);
        next.text_is_separate = tag % 2 == 1;
        next.line = in.after(next.line);
        next.raw_size = in.up_to(text_.size() - std::min(text_.size(), next.raw_begin));
        const std::size_t room = next.text_is_separate ? separate_.size() : next.raw_size;
        next.text_begin = in.up_to(room);
        const std::size_t size = in.up_to(room - next.text_begin);
        next.text_size = next.text_is_separate ? size : room - next.text_begin - size;
        next.local = shapes_[next.shape].has_time ? in.after(next.local) : next.local;
        entry = next;
        next.raw_begin += next.raw_size + 1;
    }
    return in.ok() && next.raw_begin == text_.size();
}

} // namespace lostrow::store
