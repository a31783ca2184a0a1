#pragma once

#include "catalog/errors.hpp"

namespace lostrow::rules {

/// The column in which a match hands over what `diagnose` gave it.
inline constexpr std::string_view diagnosis_column = "diagnosis";
inline constexpr std::string_view meaning_placeholder = "meaning";
/// A step that is this placeholder alone stands for all the error's steps.
inline constexpr std::string_view advice_placeholder = "advice";

struct MatchDiagnosis {
    std::string cause;
    std::string code;
    std::string meaning;
    std::optional<catalog::Sign> inferred_from;
    std::map<std::string, std::string> fields;
    std::vector<catalog::Advice> next;
    std::optional<std::int64_t> seq; ///< Of the event that explains the others.
};

/// Anything that `diagnose` did not write reads as empty.
MatchDiagnosis read_diagnosis(std::string_view json);

/// Reads the part of a diagnosis that every episode needs. A rule's episodes mostly differ only in `seq`.
class CauseReader {
public:
    void read(std::string_view json);

    const std::string& cause() const { return cause_; }
    std::optional<std::int64_t> seq() const { return seq_; }

private:
    std::string cause_;
    std::optional<std::int64_t> seq_;
    std::map<std::string, std::string, std::less<>> causes_;
    std::map<std::string, std::string, std::less<>> causes_after_seq_; ///< By what follows it.
};

} // namespace lostrow::rules
