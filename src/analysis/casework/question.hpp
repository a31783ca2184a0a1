#pragma once

#include "lostrow/analysis/suspect.hpp"
#include "lostrow/store/facts.hpp"

namespace lostrow::analysis {

/// A suspect as it was asked, which a case can keep.
struct Question {
    Suspect suspect;
    bool is_whole_day = false; ///< Only a date was given, and noon stands for it.
    std::string rows_file;     ///< Where the listed rows came from, as it was typed.
};

/// True if it names no table, task, key, operation, time or rows.
bool is_survey(const Suspect& suspect);
/// `SALES.ORDERS, ID=7, at 2024-03-05 10:07:00`. It holds the suspect's key, and no key of a listed row.
std::string question_words(const Question& question);

/// The fact that keeps the whole question, with its rows. It replaces the one that stood.
store::Fact question_fact(const Question& question);
/// Nothing if the case keeps none, or keeps a survey.
std::optional<Question> remembered_question(store::Database& db);

/// Makes instants of the listed rows' times, if a stated zone names their file. A zone for all files does not.
void apply_zone_of_rows(store::Database& db, Question& question);

inline bool names_a_time(const Suspect& suspect) {
    return suspect.at || !suspect.rows.empty();
}

} // namespace lostrow::analysis
