#pragma once

#include "lostrow/link/step.hpp"

#include <functional>

namespace lostrow::link {

/// A link step runs after every other step that writes something which it reads. It may also read what it writes.
///
/// Each `.sql` file in src/link or in a product's link folder declares the same in comments:
///   -- reads: events hole
///   -- writes: task_run
///   -- cases: all
/// A product's step runs only if the case holds that product's files. One that creates lasting tables or views says
/// `cases: all`, so that a query finds them in any case. A file with no `writes` only creates tables and views, and
/// runs in every case before the steps. There, `-- holes is a view of: hole lane` lets steps declare a view by its
/// name.
///
/// SQLite tests `WHERE EXISTS (...)` row by row, even where it is the same for all. To skip a query that has nothing
/// to find, steps end it with `LIMIT iif(EXISTS (...), -1, 0)`.
///
/// Where steps build on each other's rows in one table, they name their parts. `change_fix:decoded` waits only for the
/// writers of that part or of the whole table, and `change_fix` waits for the writers of every part.
struct DeclaredStep {
    std::string_view name;
    std::string reads; ///< Linked tables and views, with spaces between. Stored tables need no mention.
    std::string writes;
    void (*run)(const StepInput& input) = nullptr;

    // The engine fills in the rest.
    std::string_view product; ///< Empty if it runs in every case.
    std::string_view sql;     ///< In place of `run`.
};

/// Replaces each view in `reads` with its tables, and sorts. Steps that do not depend on each other go by their order
/// in the list. Throws Error for a cycle, and for a name that nothing writes or creates.
std::vector<DeclaredStep> in_running_order(std::vector<DeclaredStep> steps);

/// The steps of the engine and of every product, in running order.
const std::vector<DeclaredStep>& planned_steps();

/// Drops all that an earlier link made, and runs the steps.
void relink(const StepInput& input, const std::function<void(const DeclaredStep&)>& before_each = {});

} // namespace lostrow::link
