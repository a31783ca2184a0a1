#pragma once

#include "lostrow/input/wrapping.hpp"
#include "lostrow/model/attributes.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/limits.hpp"

#include <functional>
#include <string_view>
#include <vector>

namespace lostrow::input {

using ChunkHandler = std::function<void(std::string_view)>;

/// One file, already out of its archives and compression. It is read once, as bytes or as text.
class InputFile {
public:
    virtual ~InputFile() = default;

    /// `pkg.zip/logs/reptask.log`. It starts at the argument's last component, or at as many as make it unique.
    virtual const std::string& name() const = 0;
    /// The first bytes, for detection. Both heads are valid only until the file is read or hashed.
    virtual std::string_view head_bytes() = 0;
    /// The start of what `read_text` would give; empty for a binary file.
    virtual std::string_view head_text() = 0;

    /// What the start of the text shows of hard wraps and double spacing, if its lines follow these rules.
    virtual Wrapping find_wrapping(const LineRules& rules) const = 0;
    /// From now on `head_text` and `read_text` give mended lines. An empty Wrapping takes that back.
    virtual void unwrap(const Wrapping& wrapping) = 0;
    /// Knows each line by the time that `read_text` delivers it.
    virtual const LineMap& line_map() const = 0;

    /// Both deliver all that can be read, and then throw Error if that was not the whole file.
    /// An exception from the handler passes through unchanged.
    virtual void read_bytes(const ChunkHandler& handle) = 0;
    /// UTF-8 with '\n' line ends, credentials masked, paste prefixes and containers removed.
    virtual void read_text(const ChunkHandler& handle) = 0;

    /// Of the file's own bytes, in hex. Reads on to the end if nothing has, unless reading failed or was cut short.
    virtual std::string sha256() = 0;
    /// What was done to the text, for `sources`: "UTF-16", "CloudWatch JSON, newest first".
    /// Complete once the file has been read.
    virtual std::vector<std::string> notes() const = 0;
    /// Once it has been read: whether it shows itself to be search results, so that a missing line proves nothing.
    virtual bool is_excerpt() const { return false; }
    /// Once it has been read: `excerpt` (true for search results, or else the reason in words), and `log_stream`
    /// (its name in a log service). Each is there only if it applies.
    virtual Attributes attributes() const { return {}; }
};

class Visitor {
public:
    virtual ~Visitor() = default;

    virtual void file(InputFile& file) = 0;
    /// Nothing is wrong, and nothing is there to read: a socket, a link that leads outside its folder.
    virtual void skipped(const std::string& name, const std::string& reason) = 0;
    /// A file or an archive could not be opened, or broke off. `problem.file` is its name.
    /// It can follow `file` for the same name, if the visitor did not read that file and it proved to be damaged.
    virtual void failed(const Problem& problem) = 0;
    /// Bytes read from disk so far, and in all if that is known.
    virtual void progress(std::int64_t done, std::int64_t total) = 0;
    /// How to read this file if it is not Unicode, as `parse_code_page` names it. By default, as Windows-1252.
    virtual std::string code_page(const std::string& /*name*/) const { return {}; }
    /// A mail, a PDF or the like, which may hold a log. `what.help` says how to get it out.
    virtual void unopened(const Problem& what) { skipped(what.file, what.message + "; " + what.help); }
    /// If not, `InputFile::sha256` gives a quicker digest, which only tells copies apart.
    virtual bool takes_sha256() const { return true; }
};

/// Visits every file in the files, folders and archives named, in an order that does not depend on the order of
/// `paths`. `-` is standard input, named `stdin`. An exception from the visitor ends the walk.
/// `own_files` are never opened: closing a second handle on the case file would drop SQLite's locks on it.
void walk(const std::vector<std::string>& paths, const Limits& limits, Visitor& visitor,
          const std::vector<std::string>& own_files = {});

/// The same for one file that is held in memory.
void walk_memory(const std::string& name, std::string_view bytes, const Limits& limits, Visitor& visitor);

} // namespace lostrow::input
