#pragma once

#include "lostrow/input/wrapping.hpp"
#include "lostrow/model/change.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/event.hpp"
#include "lostrow/model/limits.hpp"

#include <functional>
#include <memory>

namespace lostrow::formats {

/// What a file says about itself as a whole. Empty fields leave earlier values alone.
struct FileFacts {
    std::string task; ///< The task of every record that names none.
    std::string host; ///< Files from one host share a clock.
    Attributes attrs; ///< Anything else; it becomes `sources.attrs`.
};

/// Where a parser puts what it reads. Records come in line order; the rest in any order.
class RecordSink {
public:
    virtual ~RecordSink() = default;

    virtual void record(const Record& record) = 0;
    virtual void event(Event event) = 0;
    virtual void change(Change change) = 0;
    virtual void setting(Setting setting) = 0;
    /// Something was not understood, and reading goes on. The sink fills in the file.
    virtual void problem(Problem problem) = 0;
    virtual void describe(FileFacts facts) = 0;
};

/// Reads one file, in chunks that may be cut at any byte. To give up, throw Error: what was already passed to the sink
/// is kept, and the file is `partial`, or `failed` if that was nothing. `finish` is called even after a throw.
class Parser {
public:
    virtual ~Parser() = default;

    virtual void feed(std::string_view chunk, RecordSink& sink) = 0;
    virtual void finish(RecordSink& sink) = 0;
};

struct ParseOptions {
    std::string file; ///< A hint at best: people rename files.
    DateOrder date_order = DateOrder::unknown;
    Side side = Side::unstated;
    Limits limits;
    bool keeps_wraps = false; ///< Lines are read as they stand.
};

/// The start of a file, up to 256 KB. Its last line may be cut.
struct Sample {
    std::string_view file;
    std::string_view bytes;
    std::string_view text; ///< Empty for a binary file.
    Side side = Side::unstated;
};

/// How sure a detector is. The surest format reads the file.
namespace score {
inline constexpr int no = 0;
inline constexpr int weak = 20;      ///< A fragment that could be ours.
inline constexpr int plausible = 50; ///< Several lines in the format's shape.
inline constexpr int strong = 75;    ///< Lines that nothing else writes.
inline constexpr int certain = 100;  ///< A signature, a banner or an export's column names.
} // namespace score

/// Takes one file's text in order, in whole lines, and gives the same lines with secrets replaced.
using TextMask = std::function<std::string(std::string_view lines)>;

struct Format {
    std::string_view name;    ///< As `lostrow help formats` lists it.
    std::string_view product; ///< Empty if it suits any.
    bool is_binary = false;
    bool is_log = false; ///< Written as things happen, so it covers a period, and two copies can overlap.
    int (*detect)(const Sample& sample) = nullptr;
    std::unique_ptr<Parser> (*make_parser)(const ParseOptions& options) = nullptr;
    input::LineRules lines;            ///< For mending hard wraps. Tables of any columns have none.
    TextMask (*make_mask)() = nullptr; ///< For secrets that only the format knows by their place.
};

/// Those that suit any product, then each product's own.
std::vector<Format> registered_formats();

/// In name order.
const std::vector<Format>& all_formats();
/// Null if there is none of that name.
const Format* find_format(std::string_view name);
/// Null if the file is not one of ours.
const Format* detect_format(const Sample& sample);

} // namespace lostrow::formats
