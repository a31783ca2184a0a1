#include "products/replicate/link/steps.hpp"

namespace lostrow::link::replicate {

void name_tasks(const StepInput& input) {
    input.db.execute(R"(
        CREATE TEMP TABLE naming AS
        SELECT source_id, line, kind, r.task, r.attrs ->> 'host' AS host
        FROM raw_event r JOIN source s ON s.id = r.source_id
        WHERE +form IN (SELECT id FROM raw_form WHERE task IS NOT NULL OR kind = 'server.banner') AND s.format = 'replicate_log';
        CREATE INDEX temp.naming_by_source ON naming (source_id);

        -- The server's log speaks of many tasks, and is the log of none.
        INSERT INTO source_role
        SELECT id, EXISTS (SELECT 1 FROM naming WHERE source_id = id AND kind = 'run.banner')
                   OR NOT (EXISTS (SELECT 1 FROM naming WHERE source_id = id AND kind = 'server.banner')
                           OR lower(file) REGEXP '(^|/)rep(srv|cmd)[^/]*$'), 1
        FROM source WHERE format = 'replicate_log' AND status IN ('read', 'partial');

        INSERT OR IGNORE INTO source_task
        SELECT source_id, line, task FROM (
            SELECT *, lag(task) OVER (PARTITION BY source_id ORDER BY line) AS previous
            FROM naming JOIN source_role USING (source_id)
            WHERE covers AND kind IN ('run.banner', 'run.requested', 'run.start'))
        WHERE task IS NOT previous;

        INSERT INTO source_task
        SELECT source_id, 0, min(task) FROM naming JOIN source_role USING (source_id)
        WHERE covers AND source_id NOT IN (SELECT source_id FROM source_task)
        GROUP BY source_id HAVING count(DISTINCT task) = 1;

        INSERT OR IGNORE INTO source_host
        SELECT source_id, min(host) FROM naming WHERE host IS NOT NULL
        GROUP BY source_id HAVING count(DISTINCT lower(host)) = 1;

        DROP TABLE naming;
    )");
}

void adopt_bannerless_logs(const StepInput& input) {
    store::Database& db = input.db;
    db.execute("CREATE TEMP TABLE orphan AS SELECT source_id, file, first_us, last_us FROM source_role JOIN source ON "
               "id = source_id "
               "WHERE format = 'replicate_log' AND covers AND source_id NOT IN (SELECT source_id FROM source_task)");
    if (db.integer("SELECT 1 FROM orphan")) {
        db.execute(R"(
            -- A CloudWatch stream is one task's. Another part of it may name the task, and failing that its own name does.
            INSERT INTO source_task
            WITH stream AS (SELECT id, attrs ->> 'log_stream' AS name FROM source WHERE name GLOB 'dms-task-?*')
            SELECT o.source_id, 0, coalesce((SELECT min(task) FROM stream other JOIN source_task ON source_id = other.id
                                             WHERE other.name = s.name), substr(s.name, 10))
            FROM orphan o JOIN stream s ON s.id = o.source_id;
            DELETE FROM orphan WHERE source_id IN (SELECT source_id FROM source_task);

            -- A process keeps its threads from one file to the next. Ids are reused, so the files must be within a day.
            CREATE TEMP TABLE known_thread AS
            SELECT component, thread, task, min(first_us) AS first_us, max(last_us) AS last_us
            FROM level_count JOIN source_task USING (source_id) JOIN source_role USING (source_id)
            WHERE thread IS NOT NULL GROUP BY component, thread, task;
            CREATE INDEX temp.known_thread_by_id ON known_thread (thread, component);

            INSERT INTO source_task
            SELECT source_id, 0, min(task) FROM (
                SELECT o.source_id, k.task
                FROM orphan o JOIN level_count c USING (source_id)
                JOIN known_thread k ON k.thread = c.thread AND k.component = c.component
                 AND k.last_us >= o.first_us - 86400e6 AND k.first_us <= o.last_us + 86400e6
                GROUP BY o.source_id, k.task
                HAVING 2 * count(DISTINCT c.thread) > (SELECT count(DISTINCT thread) FROM level_count WHERE source_id = o.source_id))
            GROUP BY source_id HAVING count(*) = 1;
            DROP TABLE known_thread;

            -- Last, the name that Replicate gave it, if that is a task which another file shows.
            INSERT INTO source_task
            SELECT source_id, 0, task FROM (
                SELECT source_id, regexp_capture(file, '(?:^|/)reptask_([^/]+?)(?:__\d{12})?\.log[^/]*$') AS task FROM orphan)
            WHERE source_id NOT IN (SELECT source_id FROM source_task)
              AND task IN (SELECT task FROM source_task UNION SELECT task FROM raw_setting);
        )");
    }
    db.execute("DROP TABLE orphan");
}

} // namespace lostrow::link::replicate
