#pragma once

#include "products/goldengate/link/sighting.hpp"

namespace lostrow::link::goldengate {

/// One process of a group, from its start to its end.
struct Run {
    std::int64_t id = 0;
    Mark start;
    unsigned start_signs = 0; ///< Which signs of a start it has shown; none if the logs begin inside it.
    std::optional<std::int64_t> pid;
    std::optional<std::int64_t> error_log; ///< The ggserr.log that shows it.
    Mark last;
    Mark burst_start;                 ///< The first of its latest messages,
    std::optional<Mark> before_burst; ///< and the last one before those.
    bool ends_with_statistics = false;
    bool stop_requested = false;
    bool stop_forced = false;
    std::string ending; ///< Empty while it lasts.
    Mark end;
};

/// Tells one group's runs apart. A start leaves up to four signs in three files, and threads repeat them.
class RunTracker {
public:
    RunTracker(store::Database& db, std::string task);

    bool is_start(const Sighting& seen) const { return start_sign(seen) != 0; }
    /// Whether this event shows that a new process began.
    bool begins_run(const Sighting& seen) const;
    /// Ends the current run, as `vanished` if nothing else did, and opens the next.
    void begin(const Sighting& seen);
    void observe(const Sighting& seen);
    void abend(const Mark& at);
    void finish();

    const std::optional<Run>& current() const { return run_; }

private:
    unsigned start_sign(const Sighting& seen) const;
    bool is_thread(const Sighting& seen) const;
    bool is_rollover(const Sighting& seen) const;
    bool follows_hole(const Sighting& seen) const;
    void open(const Mark& at);
    void note_activity(const Sighting& seen);
    void note_ending(const Sighting& seen);
    void write(std::optional<std::int64_t> next_seq);

    store::Database& db_;
    std::string task_;
    bool rolls_reports_over_;
    std::string role_;
    std::optional<Run> run_;
};

} // namespace lostrow::link::goldengate
