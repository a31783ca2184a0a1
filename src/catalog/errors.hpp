#pragma once

#include "lostrow/catalog/catalog.hpp"
#include "lostrow/model/finding.hpp"

#include <map>

/// Errors to causes. docs/errors.md describes the files and their fields.
namespace lostrow::catalog {

/// A `rejected` change is lost if the task goes on without it, and late if the task stops.
enum class ErrorEffect : std::uint8_t { rejected, delayed, lost, altered, none };
constexpr std::array<std::string_view, 5> names_of(ErrorEffect /*tag*/) {
    return {"rejected", "delayed", "lost", "altered", "none"};
}

/// A `wrapper` relays or follows another error. A `general` code ends many unrelated messages. `loose`
/// wording is that of no one system, and counts only where nothing else is known.
enum class ErrorRole : std::uint8_t { reason, wrapper, general, loose };
constexpr std::array<std::string_view, 4> names_of(ErrorRole /*tag*/) {
    return {"reason", "wrapper", "general", "loose"};
}

enum class Provenance : std::uint8_t { seen, documented, recalled };
constexpr std::array<std::string_view, 3> names_of(Provenance /*tag*/) {
    return {"seen", "documented", "recalled"};
}

/// What an error was known by, most specific first.
enum class Sign : std::uint8_t { code, wording, sqlstate, sqlstate_class };
constexpr std::array<std::string_view, 4> names_of(Sign /*tag*/) {
    return {"code", "wording", "sqlstate", "sqlstate-class"};
}

/// How well a line explains a failure, best first.
enum class Standing : std::uint8_t {
    has_cause,
    has_class,
    known,
    unknown_code,
    wrapper_with_cause,
    unknown,
    wrapper,
    harmless
};
constexpr std::array<std::string_view, 8> names_of(Standing /*tag*/) {
    return {"has-cause", "has-class", "known", "unknown-code", "wrapper-with-cause", "unknown", "wrapper", "harmless"};
}

struct Advice {
    std::string text;
    StepKind kind = StepKind::check;
};

struct ErrorEntry {
    std::string system;
    std::string product; ///< Empty for a database's or an operating system's.
    std::string reference;
    std::vector<std::string> codes;
    std::string when;
    std::vector<std::string> sqlstates; ///< Two characters stand for a class.
    std::vector<std::string> wordings;
    std::string pattern;
    std::string cause;
    ErrorEffect effect = ErrorEffect::delayed;
    ErrorRole role = ErrorRole::reason;
    std::string meaning;
    std::vector<Advice> next;
    Provenance provenance = Provenance::recalled;
    std::vector<std::string> samples;
    bool from_user = false;
    std::string place; ///< `file:line`
};

/// One error, as a text has it.
struct Diagnosis {
    const ErrorEntry* entry = nullptr;
    Sign sign = Sign::code;
    bool is_inferred = false; ///< The entry is for an error like it, and perhaps not for this one.
    std::string code;
    std::map<std::string, std::string> fields; ///< What the entry's pattern took from the text.
    std::string meaning;
    std::vector<Advice> next;
};

/// What one message says.
struct ErrorReading {
    std::vector<Diagnosis> errors; ///< The root cause first.
    Standing standing = Standing::unknown;

    /// Empty if there is no basis for one.
    std::string_view cause() const;
    bool is_harmless() const { return standing == Standing::harmless; }
};

/// A published fault of some versions of a product.
struct Defect {
    std::string product;
    std::string id;
    std::string brand;
    std::vector<std::string> versions;
    std::string source;
    std::string target;
    std::string sign;
    Effect effect = Effect::lost;
    std::string meaning;
    std::string remedy;
    std::string address;
    std::string sample;
    std::string place;

    bool affects(std::string_view version) const;
};

struct MarkedText;

/// Safe to use from several threads.
class ErrorCatalog {
public:
    /// The built-in files are read once, when first asked for. Throws Error, naming the file and line, for a bad entry.
    static std::shared_ptr<const ErrorCatalog> with(const std::vector<DataFile>& user_files = {});

    explicit ErrorCatalog(const std::vector<DataFile>& user_files);
    ErrorCatalog(const ErrorCatalog&) = delete;
    ErrorCatalog& operator=(const ErrorCatalog&) = delete;
    ~ErrorCatalog();

    ErrorReading read(std::string_view message) const;
    /// The two halves of `read`. Messages that differ only in a row's values are often marked alike.
    MarkedText mark(std::string_view message) const;
    ErrorReading read(const MarkedText& marked) const;
    /// Each error that is known in a bare code, a line or a paste of many; the root cause first.
    std::vector<Diagnosis> explain(std::string_view text) const;

    const std::vector<ErrorEntry>& entries() const;
    const std::vector<Defect>& defects() const;
    /// Each sample that another entry wins, and each pattern that is at fault, as a sentence.
    std::vector<std::string> check_samples() const;

private:
    struct Contents;
    std::unique_ptr<const Contents> contents_;
};

/// Says how a diagnosis that `is_inferred` was reached.
std::string_view inference_note(Sign sign);

} // namespace lostrow::catalog
