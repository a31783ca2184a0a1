#include "input/archive.hpp"

#include "lostrow/model/text.hpp"

#include <archive.h>
#include <archive_entry.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

namespace lostrow::input {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view ask_again = "ask for the file again; it may have been cut short on its way";

/// Old tar files have no signature, but every header has a checksum.
bool is_tar_header(std::string_view head) {
    if (head.size() < 512) {
        return false;
    }
    const std::string_view field = head.substr(148, 8);
    const auto stated = parse_integer(trim(field.substr(0, field.find('\0'))), 8);
    if (!stated || !contains(head.substr(0, 512), "\0"sv)) {
        return false;
    }
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < 512; ++i) {
        sum += i >= 148 && i < 156 ? ' ' : static_cast<unsigned char>(head[i]);
    }
    return sum == *stated;
}

/// Through zlib, because libarchive checks no gzip checksum, and drops the last 64 KB of a file that is cut short.
class GzipStream final : public Stream {
public:
    explicit GzipStream(Source& source) : source_(source) {
        if (inflateInit2(&state_, 16 + MAX_WBITS) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    ~GzipStream() override { inflateEnd(&state_); }
    GzipStream(const GzipStream&) = delete;
    GzipStream& operator=(const GzipStream&) = delete;

    std::size_t read(char* into, std::size_t size) override {
        state_.next_out = reinterpret_cast<Bytef*>(into);
        state_.avail_out = static_cast<uInt>(size);
        while (state_.avail_out == size) {
            if (status_ == Z_STREAM_END && !start_next_part()) {
                break;
            }
            if (status_ != Z_OK && status_ != Z_BUF_ERROR) {
                throw Error(std::string("the gzip data is damaged: ") + (state_.msg ? state_.msg : "unknown cause"),
                            std::string(ask_again));
            }
            if (status_ == Z_BUF_ERROR && !refill()) {
                throw Error(source_.why_cut().value_or(Problem{"the gzip data is cut short", std::string(ask_again)}));
            }
            status_ = inflate(&state_, Z_NO_FLUSH);
        }
        return size - state_.avail_out;
    }

private:
    bool refill() {
        const std::string_view chunk = source_.next_slice();
        state_.next_in = reinterpret_cast<const Bytef*>(chunk.data());
        state_.avail_in = static_cast<uInt>(chunk.size());
        return !chunk.empty();
    }

    /// `cat a.gz b.gz` is one gzip file. Zeros after a part are padding.
    bool start_next_part() {
        for (; state_.avail_in > 0 || refill(); ++state_.next_in, --state_.avail_in) {
            if (*state_.next_in != 0) {
                status_ = inflateReset(&state_);
                return true;
            }
        }
        return false;
    }

    Source& source_;
    z_stream state_{};
    int status_ = Z_OK;
};

/// A name that the archive does not mark as Unicode comes as its bytes. On Windows libarchive always decodes it, so we
/// choose the code page, and go back.
std::string name_of_entry(archive_entry* entry, [[maybe_unused]] Packing packing) {
#ifdef _WIN32
    constexpr unsigned dos = 437;
    constexpr unsigned latin_1 = 28591;
    const wchar_t* const name = archive_entry_pathname_w(entry);
    return name == nullptr ? "" : platform::in_code_page_or_utf8(name, packing == Packing::zip ? dos : latin_1);
#else
    const char* const name = archive_entry_pathname(entry);
    return name == nullptr ? "" : name;
#endif
}

int enable_zip(::archive* handle) {
    const int status = archive_read_support_format_zip(handle);
#ifdef _WIN32
    archive_read_set_options(handle, "zip:hdrcharset=CP437");
#endif
    return status;
}

/// Anything but ARCHIVE_OK means that libarchive would start another program to do the work.
int enable_packing(::archive* handle, Packing packing) {
    if (is_compression(packing)) {
        archive_read_support_format_raw(handle);
        archive_read_support_format_empty(handle);
    }
    switch (packing) {
    case Packing::bzip2: return archive_read_support_filter_bzip2(handle);
    case Packing::xz: return archive_read_support_filter_xz(handle);
    case Packing::zstd: return archive_read_support_filter_zstd(handle);
    case Packing::zip: return enable_zip(handle);
    case Packing::seven_zip: return archive_read_support_format_7zip(handle);
    case Packing::tar:
        archive_read_support_format_tar(handle);
        return archive_read_set_options(handle, "tar:read_concatenated_archives");
    default: return ARCHIVE_FATAL;
    }
}

Archive::Member::Kind kind_of_entry(archive_entry* entry) {
    using Kind = Archive::Member::Kind;
    const auto type = archive_entry_filetype(entry);
    if (type == AE_IFLNK || archive_entry_hardlink(entry) != nullptr) {
        return Kind::link;
    }
    // `zip -` marks what it read from a pipe as a pipe, and stores the data all the same.
    const bool has_data = archive_entry_size(entry) > 0;
    return type == AE_IFDIR ? Kind::folder : type == AE_IFREG || has_data ? Kind::file : Kind::special;
}

} // namespace

Packing packing_of(std::string_view head) {
    static constexpr std::array<std::pair<std::string_view, Packing>, 9> signatures = {{
        {"\x1F\x8B\x08"sv, Packing::gzip},
        {"\xFD\x37zXZ\0"sv, Packing::xz},
        {"\x28\xB5\x2F\xFD"sv, Packing::zstd},
        {"\x50\x2A\x4D\x18"sv, Packing::zstd}, // pzstd starts with a frame to skip.
        {"PK\x03\x04"sv, Packing::zip},
        {"PK\x05\x06"sv, Packing::zip},
        {"PK\x07\x08"sv, Packing::zip},
        {"7z\xBC\xAF\x27\x1C"sv, Packing::seven_zip},
        {"Rar!\x1A\x07"sv, Packing::rar},
    }};
    for (const auto& [signature, packing] : signatures) {
        if (head.starts_with(signature)) {
            return packing;
        }
    }
    if (head.starts_with("BZh") && head.size() >= 10 && (head.substr(4, 6) == "1AY&SY" || head[4] == '\x17')) {
        return Packing::bzip2;
    }
    return is_tar_header(head) ? Packing::tar : Packing::none;
}

bool is_compression(Packing packing) {
    return packing == Packing::gzip || packing == Packing::bzip2 || packing == Packing::xz || packing == Packing::zstd;
}

std::unique_ptr<Stream> decompress(Source& source, Packing packing) {
    if (packing == Packing::gzip) {
        return std::make_unique<GzipStream>(source);
    }
    auto archive = std::make_unique<Archive>(source, packing);
    if (!archive->next_member()) {
        return std::make_unique<MemoryStream>("");
    }
    return archive;
}

Problem encrypted_problem() {
    return {"it is encrypted", "unpack it with its password, and pass the folder"};
}

void Archive::Closer::operator()(::archive* handle) const {
    archive_read_free(handle);
}

Archive::Archive(Source& source, Packing packing) : source_(&source), packing_(packing), handle_(archive_read_new()) {
    if (!handle_) {
        throw std::bad_alloc();
    }
    if (enable_packing(handle_.get(), packing) != ARCHIVE_OK) {
        throw Error("lostrow cannot unpack this kind of archive", "unpack it, and pass the folder");
    }
    if (packing == Packing::seven_zip && !source.can_seek()) {
        spool_source();
    }
    open();
}

/// A 7z file keeps its index at the end.
void Archive::spool_source() {
    for (std::string_view chunk = source_->next_slice(); !chunk.empty(); chunk = source_->next_slice()) {
        spool_.append(chunk);
    }
    spooled_.emplace(spool_, [](std::size_t) {});
    if (source_->why_cut()) {
        spooled_->explain_cut(*source_->why_cut());
    }
    source_ = &*spooled_;
}

void Archive::open() {
    archive_read_set_callback_data(handle_.get(), this);
    archive_read_set_read_callback(handle_.get(), [](::archive*, void* data, const void** bytes) -> la_ssize_t {
        auto& self = *static_cast<Archive*>(data);
        try {
            const std::string_view chunk = self.source_->next_slice();
            *bytes = chunk.data();
            return std::ssize(chunk);
        } catch (...) {
            self.source_failure_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
    });
    if (source_->can_seek()) {
        archive_read_set_seek_callback(handle_.get(), [](::archive*, void* data, la_int64_t offset, int whence) {
            const la_int64_t at = static_cast<Archive*>(data)->source_->seek(offset, whence);
            return at < 0 ? la_int64_t{ARCHIVE_FATAL} : at;
        });
    }
    const platform::Utf8Locale locale;
    // With no filter but the plain one, libarchive would give back the compressed bytes as they are.
    if (archive_read_open1(handle_.get()) < ARCHIVE_WARN ||
        (is_compression(packing_) && archive_filter_count(handle_.get()) < 2)) {
        fail();
    }
}

std::optional<Archive::Member> Archive::next_member() {
    const platform::Utf8Locale locale;
    archive_entry* entry = nullptr;
    archive_clear_error(handle_.get());
    const int status = archive_read_next_header(handle_.get(), &entry);
    if (source_failure_ || (status != ARCHIVE_OK && status != ARCHIVE_WARN && status != ARCHIVE_EOF)) {
        fail();
    }
    if (status == ARCHIVE_EOF) {
        return std::nullopt;
    }
    block_ = {};
    member_ended_ = false;
    return Member{name_of_entry(entry, packing_), kind_of_entry(entry), archive_entry_is_encrypted(entry) != 0};
}

std::size_t Archive::read(char* into, std::size_t size) {
    while (block_.empty() && !member_ended_) {
        const void* bytes = nullptr;
        std::size_t count = 0;
        la_int64_t offset = 0; // The holes of a sparse file are left out.
        const int status = archive_read_data_block(handle_.get(), &bytes, &count, &offset);
        if (status != ARCHIVE_OK && status != ARCHIVE_EOF) {
            fail();
        }
        member_ended_ = status == ARCHIVE_EOF;
        block_ = member_ended_ ? std::string_view() : std::string_view(static_cast<const char*>(bytes), count);
    }
    const std::size_t got = block_.copy(into, size);
    block_.remove_prefix(got);
    return got;
}

void Archive::fail() {
    if (source_failure_) {
        std::rethrow_exception(source_failure_);
    }
    const char* const text = archive_error_string(handle_.get());
    const std::string cause(trim(text == nullptr ? "" : text));
    const auto mentions = [&](std::string_view word) { return find_ignoring_case(cause, word) != std::string::npos; };
    if (mentions("encrypted") || mentions("passphrase")) {
        throw Error(encrypted_problem());
    }
    if (mentions("too much memory")) {
        throw Error("it was packed with zstd --long, and needs more memory to unpack than lostrow allows",
                    "unpack it with zstd -d --long=31, and pass the result");
    }
    if (mentions("deflation-64")) {
        throw Error("it is packed with Deflate64, which Windows uses for large files and lostrow cannot unpack",
                    "unpack it with Explorer, 7-Zip or unzip, and pass the folder");
    }
    if (mentions("unsupported")) {
        throw Error("it is packed in a way that lostrow cannot unpack (" + cause + ")",
                    "unpack it, and pass the folder");
    }
    throw Error(source_->why_cut().value_or(Problem{
        "the archive is damaged or cut short" + (cause.empty() ? "" : " (" + cause + ")"), std::string(ask_again)}));
}

} // namespace lostrow::input
