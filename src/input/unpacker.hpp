#pragma once

#include "input/archive.hpp"
#include "input/streamed_file.hpp"

#include <set>

namespace lostrow::input {

/// Takes one file on disk through its layers of archives and compression, within the limits.
class Unpacker {
public:
    /// `progress` hears how many of the file's own bytes have been read.
    Unpacker(const Limits& limits, Visitor& visitor, std::function<void(std::int64_t)> progress = {});

    void visit(const std::string& name, Stream& stream);

private:
    void visit_source(const std::string& name, Source& source, std::int64_t depth);
    void visit_packed(const std::string& name, Source& source, Packing packing, std::int64_t depth);
    void visit_members(const std::string& name, Archive& archive, std::int64_t depth);
    void visit_member(const std::string& name, const Archive::Member& member, Archive& archive, std::int64_t depth);
    void visit_sheets(const std::string& name, Archive& archive);
    void visit_file(const std::string& name, Source& source);
    void visit_container(StreamedFile& file, const Container& container);
    void hand_over(StreamedFile& file, const Source& source);
    void fail(const std::string& name, Problem problem);
    void tell_of_unopened(const std::string& name, Problem what);

    /// Learns whether the file will pass a limit, so that it is refused now and not after minutes of parsing.
    void look_ahead();
    void count_read(std::size_t bytes);
    void count_unpacked(std::size_t bytes);

    const Limits& limits_;
    Visitor& visitor_;
    std::function<void(std::int64_t)> progress_;
    std::int64_t read_ = 0;
    std::int64_t unpacked_ = 0;
    std::int64_t unpacked_and_forgiven_ = 0;
    std::int64_t members_ = 0;
    int swollen_members_ = 0;
    std::optional<Problem> exceeded_;

    Stream* stream_ = nullptr;
    const Source* outermost_ = nullptr;
    bool is_looking_ahead_ = false;
    bool has_looked_ahead_ = false;
    bool will_be_crowded_ = false;
    std::set<std::int64_t> will_swell_; ///< Members, by number.
};

} // namespace lostrow::input
