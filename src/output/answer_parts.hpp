#pragma once

#include "lostrow/output/answer_text.hpp"

/// The parts that `answer_text` puts together.
namespace lostrow::output {

/// Says which logs are excerpts, and how that shows. There must be at least one.
std::string excerpts_text(const std::vector<analysis::PartialLog>& excerpts);
/// Names alone, since a reason can quote its file.
std::string unread_files_text(const std::vector<analysis::UnreadInput>& unread);
/// What was read, and whether it covers the suspect time: the first two of the lines below.
std::vector<std::string> coverage_sentences(const analysis::Answer& answer);
/// The opening lines: what was read, and whether it covers the suspect time.
std::string coverage_lines(const analysis::Answer& answer, const Style& style, Detail detail);

/// The findings alone, whatever their relation to the row, and then the next step.
std::string findings_text(const analysis::Answer& answer, const analysis::FileNames& names, const Style& style,
                          Detail detail);

/// `The listed keys run from 7 to 412.` Empty if the repair has no range of keys.
std::string key_range_sentence(const analysis::Repair& repair);

/// How many listed rows nothing explains. Empty if the clusters already tell of them all.
std::string scattered_rows_sentence(const analysis::Answer& answer);

struct FindingPart {
    std::string_view label; ///< "What", "How", "Next"
    std::vector<std::string> lines;
};
/// A finding's explanation, without its title and its evidence.
std::vector<FindingPart> finding_parts(const Finding& finding);

/// `LIKELY LOST  F1  `, padded to `label_width` and `id_width`.
std::string finding_margin(const Finding& finding, const Style& style, std::size_t label_width, std::size_t id_width);
std::string finding_label(const Finding& finding);
/// The label that it would have if no engineer had confirmed or dismissed it.
std::string label_from_files(const Finding& finding);

/// `hanging`, with the place of the evidence at the right edge of the last line, or under it.
std::string cited_lines(std::string_view label, std::string_view text, const Evidence* evidence,
                        const analysis::FileNames& names, const Style& style);

/// Joins those that are not empty.
std::string joined_parts(const std::vector<std::string>& parts, std::string_view separator);

} // namespace lostrow::output
