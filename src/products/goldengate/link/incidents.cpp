#include "products/goldengate/link/incidents.hpp"

#include "lostrow/model/attributes.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>
#include <utility>

namespace lostrow::link::goldengate {
namespace {

constexpr Micros longest_lead_up = 5 * one_second;
constexpr Micros longest_pause = one_minute;
constexpr std::size_t most_listed = 50;

template <class T>
void add_once(std::vector<T>& all, T one) {
    if (all.size() < most_listed && std::ranges::find(all, one) == all.end()) {
        all.push_back(std::move(one));
    }
}

bool is_fatal(const Sighting& seen) {
    return seen.kind == "process.abended" || seen.kind == "thread.failed" ||
           (seen.severity == "error" && seen.kind == "row.failed") ||
           (seen.kind == "apply.fatal" && (seen.severity == "error" || (seen.severity.empty() && !seen.code.empty())));
}

/// Says that something failed, and not what.
bool is_fallout(const Sighting& seen) {
    return seen.kind == "process.abended" || seen.kind.starts_with("thread.");
}

/// A warning that is about no row, and explains an error only if that follows at once.
bool may_explain(const Sighting& seen) {
    return seen.kind == "unknown.warning" || seen.kind == "message.unrated" || seen.kind == "load.task_failed" ||
           seen.kind == "network.failed" || (seen.severity.empty() && !seen.code.empty());
}

bool leads_up(const Sighting& seen) {
    return seen.kind.starts_with("apply.") || seen.kind.starts_with("batch.") || seen.kind == "key.missing" ||
           seen.kind == "row.failed" || seen.kind == "ddl.failed" || seen.kind == "thread.disconnected";
}

std::string ora_code(std::int64_t number) {
    const std::string digits = std::to_string(number);
    return "ORA-" + std::string(5 - std::min<std::size_t>(5, digits.size()), '0') + digits;
}

/// From `SQL <DELETE FROM ...>`.
std::string statement_verb(std::string_view text) {
    const std::size_t at = text.find("SQL <");
    const std::string verb = at == std::string_view::npos ? "" : lower(text.substr(at + 5, 6));
    return verb == "insert" || verb == "update" || verb == "delete" ? verb : "";
}

} // namespace

IncidentTracker::IncidentTracker(store::Database& db, std::string task) : db_(db), task_(std::move(task)) {
    target_is_oracle_ = db_.integer("SELECT 1 FROM gg_oracle_writer WHERE task = ?", task_).has_value();
}

std::optional<Abend> IncidentTracker::close_before(const Sighting& seen, bool is_start) {
    if (!open_ || seen.kind == "process.abended" || is_late_banner(seen)) {
        return std::nullopt;
    }
    if (is_start) {
        // "Started" after an error that was not fatal shows that the process got past it.
        return close(seen.kind != "process.started");
    }
    if (seen.kind == "command.issued") {
        return open_->is_fatal || between(open_->last, seen) > longest_lead_up ? close(true) : std::nullopt;
    }
    if (between(open_->last, seen) > longest_pause || (seen.kind == "process.stopped" && !open_->is_fatal)) {
        return close(!seen.is_own() || seen.severity == "error");
    }
    return std::nullopt;
}

bool IncidentTracker::is_late_banner(const Sighting& seen) const {
    return open_ && !open_->is_fatal && seen.kind == "process.launched" && seen.source_id == open_->source_id &&
           between(open_->last, seen) <= one_second;
}

/// The last thing in the file is a change that failed, and Replicat had no time to say what it did next.
bool IncidentTracker::ends_in_refusal() const {
    if (warnings_.empty() || warnings_.back().seq != last_seq_) {
        return false;
    }
    const Sighting& last = warnings_.back();
    const bool is_refusal = std::ranges::any_of(warnings_, [](const Sighting& seen) {
        return seen.kind == "apply.aborted" || seen.kind == "apply.sql_error" || seen.kind == "apply.mapping_error" ||
               seen.kind == "apply.fatal";
    });
    return is_refusal && last.kind.starts_with("apply.") && last.kind != "apply.retrying" &&
           !db_.integer("SELECT 1 FROM events WHERE kind = 'row.discarded' AND coalesce(task = ?, 1)",
                        store::or_null(task_)) &&
           (!last.when || !db_.integer("SELECT 1 FROM source WHERE id = ? AND last_us > ?", last.source_id,
                                       last.when->local + longest_lead_up));
}

std::optional<Abend> IncidentTracker::finish() {
    if (!open_ && error_heading_) {
        begin(*error_heading_);
        add(*error_heading_);
        open_->is_fatal = true;
    } else if (!open_ && ends_in_refusal()) {
        begin(Sighting(warnings_.front()));
        open_->is_cut = true;
        return close(false);
    }
    return close(true);
}

void IncidentTracker::resume(const Mark& start) {
    warnings_.clear();
    error_heading_.reset();
    resumed_ = start;
    last_abend_ = 0;
    if (const std::int64_t first = std::exchange(unresumed_from_, 0); first != 0) {
        db_.run("UPDATE gg_incident SET resume_seq = ? WHERE id >= ? AND task IS ?", start.seq, first,
                store::or_null(task_));
    }
}

void IncidentTracker::observe(const Sighting& seen) {
    last_seq_ = seen.seq;
    // It has no time of its own, so it does not age the warnings.
    if (seen.kind == "error.announced") {
        error_heading_ = seen;
        return;
    }
    error_heading_.reset();
    // Manager notices a death some time later.
    if (!open_ && seen.kind == "process.abended" && !seen.is_own() && last_abend_ != 0) {
        db_.run("INSERT INTO gg_incident_event VALUES (?, ?)", seen.seq, last_abend_);
        return;
    }
    while (!warnings_.empty() &&
           (warnings_.size() > most_listed || between(warnings_.front(), seen) > longest_lead_up)) {
        warnings_.pop_front();
    }
    const bool is_error = seen.severity == "error" && seen.component != "Command Interpreter";
    if (is_error || is_fatal(seen)) {
        begin(seen);
        add(seen);
    } else if (leads_up(seen) && open_ && open_->is_fatal) {
        add(seen);
    } else if (leads_up(seen)) {
        // A retry on a later record shows that the one before it got through.
        if (seen.kind == "apply.retried" && !warnings_.empty() && warnings_.back().kind == "apply.retried") {
            warnings_.pop_back();
        }
        warnings_.push_back(seen);
    } else if (may_explain(seen)) {
        warnings_.push_back(seen);
    }
}

/// Opens an incident unless one is open, and gives it the warnings that led up to this line.
void IncidentTracker::begin(const Sighting& seen) {
    std::erase_if(warnings_, [&seen](const Sighting& warning) {
        return !leads_up(warning) && between(warning, seen) > one_second;
    });
    if (!open_) {
        const auto about_row = std::ranges::find_if(warnings_, leads_up);
        const Mark& start = about_row == warnings_.end() ? seen : *about_row;
        db_.run(R"(INSERT INTO gg_incident (task, is_abend, loop, seq, errors, records, evidence, lines)
                   VALUES (?, 0, 0, ?, '[]', '[]', '[]', 0))",
                store::or_null(task_), start.seq);
        open_ = Incident{.id = db_.last_insert_id(), .start = start, .source_id = seen.source_id};
    }
    for (const Sighting& warning : std::exchange(warnings_, {})) {
        add(warning);
    }
}

void IncidentTracker::add(const Sighting& seen) {
    Incident& incident = *open_;
    db_.run("INSERT INTO gg_incident_event VALUES (?, ?)", seen.seq, incident.id);
    incident.last = seen;
    ++incident.lines;
    const bool is_telling =
        is_fallout(seen) ? seen.kind == "thread.failed" || !incident.is_fatal : seen.severity == "error";
    if (is_telling && incident.evidence.size() < 8) {
        incident.evidence.push_back("[" + json_string(seen.file) + "," + std::to_string(seen.line) + "]");
    }
    incident.is_fatal = incident.is_fatal || is_fatal(seen);
    incident.is_own = incident.is_own || (seen.is_own() && !seen.code.empty());
    note_cause(seen);
    note_position(seen);
}

void IncidentTracker::note_cause(const Sighting& seen) {
    Incident& incident = *open_;
    // The lines before the first error may be about other rows, so the latest of them stands.
    const bool may_replace = !incident.has_error;
    const auto note = [may_replace](std::string& field, std::string value) {
        if (!value.empty() && (field.empty() || may_replace)) {
            field = std::move(value);
        }
    };
    note(incident.table, seen.table);
    note(incident.op, seen.kind == "row.failed" ? seen.attribute("op") : statement_verb(seen.text));
    note(incident.key, seen.attribute("key"));
    note(incident.failed_thread, seen.attribute("failed_thread"));
    if (const auto error = seen.number("error"); error && *error != 0 && (!incident.error || may_replace)) {
        incident.error = error;
    }
    for (std::size_t at = seen.text.find("ORA-"); at != std::string::npos; at = seen.text.find("ORA-", at + 4)) {
        if (const auto number = parse_integer(std::string_view(seen.text).substr(at + 4, 5)); number && *number > 0) {
            add_once(incident.errors, ora_code(*number));
        }
    }
    if (seen.has("ora_code")) {
        add_once(incident.errors, seen.attribute("ora_code"));
    }
    if (seen.severity == "error" && !is_fallout(seen) && !std::exchange(incident.has_error, true)) {
        incident.error_code = seen.kind == "apply.fatal" || seen.kind == "row.failed" ? "" : seen.code;
    }
}

void IncidentTracker::note_position(const Sighting& seen) {
    Incident& incident = *open_;
    const auto note_checkpoint = [&incident](const std::optional<Position>& at) {
        if (at && (!incident.checkpoint || *at < *incident.checkpoint)) {
            incident.checkpoint = at;
        }
    };
    if (seen.kind == "apply.retried") {
        incident.retried = seen.position();
    } else if (seen.kind == "apply.repositioned") {
        incident.repositioned = seen.position();
    } else if (seen.kind == "apply.fatal") {
        // The messages give only the start of the transaction, unless a retry named the record.
        if (const auto record = incident.retried ? incident.retried : incident.repositioned) {
            add_once(incident.logged, *record);
        }
        note_checkpoint(incident.repositioned);
        incident.retried.reset();
    } else if (seen.kind == "row.failed" && is_fatal(seen)) {
        if (const auto record = seen.position()) {
            add_once(incident.discarded, *record);
        }
        if (const auto seqno = seen.number("begin_seqno")) {
            note_checkpoint(Position{*seqno, seen.number("begin_rba").value_or(0)});
        }
    }
}

std::optional<Abend> IncidentTracker::close(bool has_ended) {
    if (!open_) {
        return std::nullopt;
    }
    Incident& incident = *open_;
    if (incident.error > 0 && (target_is_oracle_ || incident.error == 1403)) {
        add_once(incident.errors, ora_code(*incident.error));
    }
    std::vector<std::string> records;
    for (const Position& at :
         incident.discarded.size() >= incident.logged.size() ? incident.discarded : incident.logged) {
        records.push_back(at.text());
    }
    const bool is_abend = incident.is_fatal || (has_ended && incident.is_own);
    std::string signature = incident.checkpoint ? incident.checkpoint->text() : incident.error_code + incident.table;
    // With no position, only a failure soon after the start shows that no progress was made.
    const bool may_repeat = incident.checkpoint || (resumed_ && between(*resumed_, incident.start) <= 10 * one_minute);
    if (is_abend && (loop_ == 0 || !may_repeat || signature != loop_signature_)) {
        loop_ = incident.id;
        loop_signature_ = std::move(signature);
    }
    using store::or_null;
    db_.run(R"(UPDATE gg_incident SET is_abend = ?, loop = ?, table_name = ?, error = ?, op = ?, key = ?,
               failed_thread = ?, errors = ?, records = ?, evidence = ?, lines = ?, is_cut = ? WHERE id = ?)",
            static_cast<int>(is_abend), is_abend ? loop_ : incident.id, or_null(incident.table), incident.error,
            or_null(incident.op), or_null(incident.key), or_null(incident.failed_thread), json_array(incident.errors),
            json_array(records), "[" + join(incident.evidence, ",") + "]", incident.lines,
            static_cast<int>(incident.is_cut), incident.id);
    const Abend abend{incident.id, incident.start, incident.checkpoint};
    open_.reset();
    if (!is_abend) {
        return std::nullopt;
    }
    last_abend_ = abend.incident;
    unresumed_from_ = unresumed_from_ == 0 ? abend.incident : unresumed_from_;
    return abend;
}

} // namespace lostrow::link::goldengate
