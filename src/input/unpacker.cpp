#include "input/unpacker.hpp"

#include "input/documents.hpp"
#include "input/encoding.hpp"
#include "input/values_visitor.hpp"
#include "input/workbook.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace lostrow::input {
namespace {

/// A tiny archive may hold a file of one repeated line, so the ratio is taken against at least this much.
constexpr std::int64_t smallest_packed_bytes = 32 << 10;
/// How many members of a zip may pass the ratio before the rest of it is given up too.
constexpr int swollen_members_allowed = 3;
/// A file that comes this near to a limit is unpacked once without being parsed, which is many times quicker.
constexpr std::int64_t members_before_a_look_ahead = 2'000;
constexpr std::int64_t bytes_before_a_look_ahead = 1 << 20;
constexpr std::int64_t parts_of_ratio_before_a_look_ahead = 8;

/// A member's name is only ever a label. It is tidied so that it reads as a place inside its archive.
std::string member_label(std::string_view name, const std::string& code_page = {}) {
    const std::string slashed = replace_all(shorten(printable_name(name, code_page), 1024), "\\", "/");
    std::vector<std::string> parts;
    for (const std::string_view part : split(slashed, '/')) {
        if (!part.empty() && part != "." && part != "..") {
            parts.emplace_back(part);
        }
    }
    return parts.empty() ? "unnamed" : join(parts, "/");
}

/// An archive may hold one name twice.
class UniqueNames {
public:
    std::string take(const std::string& name) {
        const int seen = ++times_seen_[std::hash<std::string>{}(name)];
        return seen == 1 ? name : take(name + " (" + std::to_string(seen) + ")");
    }
    bool empty() const { return times_seen_.empty(); }

private:
    std::map<std::size_t, int> times_seen_; ///< By hash, so that long names cost no memory.
};

/// Hears nothing. It stands in while a file is unpacked only to see whether it passes a limit.
class NoVisitor final : public Visitor {
    void file(InputFile& /*file*/) override {}
    void skipped(const std::string& /*name*/, const std::string& /*reason*/) override {}
    void failed(const Problem& /*problem*/) override {}
    void progress(std::int64_t /*done*/, std::int64_t /*total*/) override {}
};

void drain(Source& source) {
    try {
        while (!source.next().empty()) {
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the reading that follows reports it.
    }
}

/// Carries what the visitor threw past the handlers that are meant for damaged archives.
struct VisitorFailure {
    std::exception_ptr thrown;
};

template <class Call>
void tell_visitor(Call call) {
    try {
        call();
    } catch (const Error&) {
        throw VisitorFailure{std::current_exception()}; // NOLINT(bugprone-std-exception-baseclass)
    }
}

Digest::Kind digest_for(const Visitor& visitor) {
    return visitor.takes_sha256() ? Digest::Kind::sha256 : Digest::Kind::quick;
}

} // namespace

Unpacker::Unpacker(const Limits& limits, Visitor& visitor, std::function<void(std::int64_t)> progress)
    : limits_(limits), visitor_(visitor), progress_(std::move(progress)) {}

void Unpacker::visit(const std::string& name, Stream& stream) {
    try {
        Source source(stream, [this](std::size_t bytes) { count_read(bytes); });
        stream_ = &stream;
        outermost_ = &source;
        visit_source(name, source, 0);
    } catch (const VisitorFailure& failure) {
        std::rethrow_exception(failure.thrown);
    }
}

void Unpacker::visit_source(const std::string& name, Source& source, std::int64_t depth) {
    const std::string_view head = source.head();
    const Packing packing = packing_of(head);
    if (is_looking_ahead_ && packing == Packing::none) {
        drain(source);
    } else if (head.empty() && source.failure()) {
        fail(name, *source.failure());
    } else if (const auto split = split_archive(name); split && !is_first_of_numbered_parts(name)) {
        fail(name, *split);
    } else if (const auto document = unopened_document(head); document && !is_workbook(head)) {
        tell_of_unopened(name, *document);
    } else if (is_java_archive(head)) {
        tell_visitor([&] { visitor_.skipped(name, "a Java archive"); });
    } else if (const auto last = last_part_of_zip(name); last && packing == Packing::none && !detect_encoding(head)) {
        tell_of_unopened(name, *last);
    } else if (packing == Packing::none) {
        visit_file(name, source);
    } else if (depth >= limits_.archive_depth) {
        fail(name,
             past_limit("archives are nested more than " + with_commas(depth) + " deep", "archive-depth").problem());
    } else {
        if (split) {
            source.explain_cut(*split);
        }
        try {
            visit_packed(name, source, packing, depth + 1);
        } catch (const Error& error) {
            fail(name, error.problem());
        }
    }
}

void Unpacker::visit_packed(const std::string& name, Source& source, Packing packing, std::int64_t depth) {
    if (is_compression(packing)) {
        const std::unique_ptr<Stream> stream = decompress(source, packing);
        Source inner(*stream, [this](std::size_t bytes) { count_unpacked(bytes); });
        visit_source(name, inner, depth);
    } else if (is_workbook(source.head()) && !is_looking_ahead_) {
        Archive archive(source, packing);
        visit_sheets(name, archive);
    } else {
        Archive archive(source, packing);
        visit_members(name, archive, depth);
    }
}

void Unpacker::visit_sheets(const std::string& name, Archive& archive) {
    const std::vector<Sheet> sheets = read_workbook(archive, [this](std::size_t bytes) { count_unpacked(bytes); });
    if (sheets.empty()) {
        tell_of_unopened(name, unopened_spreadsheet());
    }
    UniqueNames names;
    for (const Sheet& sheet : sheets) {
        Source source(*sheet.csv, [](std::size_t) {});
        visit_file(sheets.size() == 1 ? name : names.take(name + "/" + member_label(sheet.name)), source);
    }
}

void Unpacker::visit_members(const std::string& name, Archive& archive, std::int64_t depth) {
    UniqueNames names;
    const std::string stated = visitor_.code_page(name);
    const std::string code_page = stated.empty() ? archive.code_page_of_names() : stated;
    while (const std::optional<Archive::Member> member = archive.next_member()) {
        if (++members_ == members_before_a_look_ahead) {
            look_ahead();
        }
        if (members_ > limits_.archive_members || will_be_crowded_) {
            exceeded_ = past_limit("the archive holds more than " + counted(limits_.archive_members, "member"),
                                   "archive-members")
                            .problem();
            throw Error(*exceeded_);
        }
        if (member->kind == Archive::Member::Kind::folder) {
            continue;
        }
        visit_member(is_looking_ahead_ ? name : names.take(name + "/" + member_label(member->name, code_page)), *member,
                     archive, depth);
        if (!exceeded_) {
            continue;
        }
        const bool only_swollen =
            members_ <= limits_.archive_members && !will_be_crowded_ && unpacked_ <= limits_.total_bytes;
        if (!only_swollen || !archive.skips_cheaply() || ++swollen_members_ > swollen_members_allowed) {
            throw Error(*exceeded_);
        }
        exceeded_.reset();
        unpacked_and_forgiven_ = unpacked_;
    }
    if (names.empty()) {
        tell_visitor([&] { visitor_.skipped(name, "an archive with no files in it"); });
    }
}

void Unpacker::visit_member(const std::string& name, const Archive::Member& member, Archive& archive,
                            std::int64_t depth) {
    if (member.kind != Archive::Member::Kind::file) {
        const bool is_link = member.kind == Archive::Member::Kind::link;
        tell_visitor([&] { visitor_.skipped(name, is_link ? "a link inside an archive" : "not a regular file"); });
    } else if (member.encrypted) {
        fail(name, encrypted_problem());
    } else {
        Source source(archive, [this](std::size_t bytes) { count_unpacked(bytes); });
        visit_source(name, source, depth);
    }
}

void Unpacker::visit_file(const std::string& name, Source& source) {
    StreamedFile file(name, source, limits_, digest_for(visitor_), visitor_.code_page(name));
    if (auto* const of_values = dynamic_cast<ValuesVisitor*>(&visitor_)) {
        tell_visitor([&] { of_values->values(file); });
    } else if (const std::optional<Container> container = file.container()) {
        visit_container(file, *container);
    } else {
        hand_over(file, source);
    }
}

/// Logs that share a container are different tasks, so each becomes a file of its own.
void Unpacker::visit_container(StreamedFile& file, const Container& container) {
    Bundle bundle(limits_);
    std::optional<Problem> failure;
    try {
        container.unwrap([&] { return file.next_unfiltered_text(); }, limits_, bundle);
    } catch (const Error& error) {
        failure = error.problem();
    }
    const std::vector<std::string> logs = bundle.logs();
    if (logs.empty() && failure) {
        fail(file.name(), *failure);
    } else if (logs.empty()) {
        tell_visitor([&] { visitor_.skipped(file.name(), std::string(container.name) + " with no messages in it"); });
    }
    UniqueNames names;
    for (const std::string& log : logs) {
        const std::string name = logs.size() == 1 ? file.name() : names.take(file.name() + "/" + member_label(log));
        const std::string_view disorder = bundle.disorder(log);
        try {
            const std::unique_ptr<Stream> stream = bundle.open(log, failure);
            Source source(*stream, [](std::size_t) {});
            StreamedFile part(name, source, limits_, digest_for(visitor_));
            part.came_from({.note = std::string(container.name).append(disorder.empty() ? "" : ", ").append(disorder),
                            .is_search = container.is_excerpt,
                            .excerpt = bundle.excerpt,
                            .stream = container.is_excerpt ? "" : log},
                           logs.size() == 1 ? file.sha256() : "");
            hand_over(part, source);
        } catch (const Error& error) {
            fail(name, error.problem());
        }
    }
}

void Unpacker::hand_over(StreamedFile& file, const Source& source) {
    tell_visitor([&] { visitor_.file(file); });
    if (source.failure() && !file.was_read()) {
        fail(file.name(), *source.failure());
    }
}

void Unpacker::fail(const std::string& name, Problem problem) {
    problem.file = name;
    tell_visitor([&] { visitor_.failed(problem); });
}

void Unpacker::tell_of_unopened(const std::string& name, Problem what) {
    what.file = name;
    tell_visitor([&] { visitor_.unopened(what); });
}

void Unpacker::look_ahead() {
    if (std::exchange(has_looked_ahead_, true) || is_looking_ahead_ || !stream_->can_seek()) {
        return;
    }
    NoVisitor nobody;
    Unpacker scout(limits_, nobody);
    scout.is_looking_ahead_ = true;
    const std::int64_t position = stream_->seek(0, SEEK_CUR);
    stream_->seek(0, SEEK_SET);
    scout.visit("", *stream_);
    stream_->seek(position, SEEK_SET);
    will_be_crowded_ = scout.members_ > limits_.archive_members;
    will_swell_ = std::move(scout.will_swell_);
}

void Unpacker::count_read(std::size_t bytes) {
    read_ += static_cast<std::int64_t>(bytes);
    if (progress_) {
        tell_visitor([&] { progress_(read_); });
    }
    if (read_ > limits_.total_bytes) {
        throw past_limit("the file is larger than " + counted(limits_.total_bytes, "byte"), "total-bytes");
    }
}

void Unpacker::count_unpacked(std::size_t bytes) {
    unpacked_ += static_cast<std::int64_t>(bytes);
    const std::int64_t unforgiven = unpacked_ - unpacked_and_forgiven_;
    const std::int64_t packed = std::max<std::int64_t>(outermost_->bytes_in_slices(), 1);
    if (unforgiven > bytes_before_a_look_ahead &&
        unforgiven / packed >= limits_.expansion_ratio / parts_of_ratio_before_a_look_ahead) {
        look_ahead();
    }
    if (unpacked_ > limits_.total_bytes) {
        exceeded_ =
            past_limit("it unpacks to more than " + counted(limits_.total_bytes, "byte"), "total-bytes").problem();
    } else if (unforgiven / std::max(packed, smallest_packed_bytes) >= limits_.expansion_ratio ||
               will_swell_.contains(members_)) {
        will_swell_.insert(members_);
        exceeded_ = past_limit("it unpacks to more than " + with_commas(limits_.expansion_ratio) + " times its size",
                               "expansion-ratio")
                        .problem();
    }
    if (exceeded_) {
        throw Error(*exceeded_);
    }
}

} // namespace lostrow::input
