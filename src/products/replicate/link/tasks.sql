-- reads: event_tally events settings lane_source endpoint_dialect
-- writes: logged_task linked_setting exported_setting task_settings task_profiles

-- What is known of each Replicate or DMS task, from its logs and its export together.

INSERT INTO logged_task
SELECT DISTINCT l.task FROM lane l JOIN lane_source s ON s.lane = l.id WHERE l.product = 'replicate' AND s.covers;

INSERT INTO linked_setting (source_id, line, seq, task, name, value)
SELECT source_id, line, seq, task, 'version', attrs ->> 'version' FROM events
WHERE kind = 'run.banner' AND product = 'replicate' AND attrs ->> 'version' IS NOT NULL
UNION ALL
-- DMS numbers its engines 3.6.1.R3616, and has two messages of its own.
SELECT source_id, line, seq, task, 'product_name',
       iif(kind = 'run.banner' AND attrs ->> 'version' NOT GLOB '[23].*.R*' AND attrs ->> 'version' NOT GLOB '3.[3-9].*',
           'Qlik Replicate', 'AWS DMS')
FROM events WHERE kind IN ('run.banner', 'run.requested', 'task.state') AND product = 'replicate'
UNION ALL
-- So does the name of a CloudWatch stream, which a download keeps in the file's.
SELECT s.id, coalesce(s.first_line, 1), coalesce((SELECT min(first_seq) FROM event_tally WHERE lane = l.id), 0), l.task,
       'product_name', 'AWS DMS'
FROM source s JOIN lane_source ls ON ls.source_id = s.id JOIN lane l ON l.id = ls.lane
WHERE s.format = 'replicate_log' AND coalesce(s.attrs ->> 'log_stream', s.file) REGEXP '(^|/)dms-(tasks?|serverless)-';

-- An export's settings. DMS files often name no task, and then belong to the only task that there is.
-- A server-wide export also defines tasks that the case is not about: those are not `in_scope`.
INSERT INTO exported_setting
WITH exported AS MATERIALIZED (
    SELECT coalesce(r.task, s.task) AS task, r.table_name, r.name, r.value, r.attrs, s.file, r.line,
           json_extract(s.attrs, '$.tasks') AS tasks_in_file, json_extract(s.attrs, '$.exported') AS exported
    FROM raw_setting r JOIN source s ON s.id = r.source_id WHERE s.format = 'replicate_task'
), logged AS MATERIALIZED (SELECT task FROM logged_task WHERE task IS NOT NULL)
SELECT coalesce(task, (SELECT min(task) FROM logged HAVING count(*) = 1),
                (SELECT min(task) FROM exported HAVING count(DISTINCT task) = 1)) AS task,
       table_name, name, value, attrs, file, line, exported,
       tasks_in_file = 1 OR task IS NULL OR task IN logged
           OR NOT EXISTS (SELECT 1 FROM exported WHERE task IN logged) AS in_scope
FROM exported;

-- One value for each task and name. The log outranks the export, and a later export an earlier one.
INSERT INTO task_settings
WITH logged AS MATERIALIZED (
    SELECT task, name, value, file, line, seq FROM settings
    WHERE product = 'replicate' AND seq IS NOT NULL AND table_name IS NULL
), task AS (SELECT task FROM logged_task UNION SELECT task FROM exported_setting WHERE in_scope AND task IS NOT NULL
            UNION SELECT task FROM exported_setting WHERE NOT EXISTS (SELECT 1 FROM logged_task) AND in_scope
), concerned AS (
    -- An export that names no task may be any task's, and a log that names none may be any export's.
    SELECT task, task AS exported_task FROM task UNION SELECT task, NULL FROM task
    UNION SELECT NULL, task FROM exported_setting WHERE EXISTS (SELECT 1 FROM task WHERE task IS NULL)
), stated AS (
    SELECT task, name, value, file, line, 'log' AS origin, seq, NULL AS exported FROM logged
    UNION ALL
    SELECT t.task, e.name, e.value, e.file, e.line,
           iif(json_extract(e.attrs, '$.default'), 'default', 'export'), NULL, e.exported
    FROM concerned t CROSS JOIN exported_setting e ON e.task IS t.exported_task
    WHERE e.table_name IS NULL AND e.in_scope
)
SELECT task, name, value, origin, file, line
FROM (SELECT *, row_number() OVER (PARTITION BY task, name ORDER BY seq DESC, exported DESC, file DESC, line) AS rank
      FROM stated)
WHERE rank = 1;

INSERT INTO task_profiles
WITH profile AS (
    SELECT t.task, EXISTS (SELECT 1 FROM logged_task l WHERE l.task IS t.task) AS has_log,
           coalesce(max(s.name = 'update_conflict' AND s.origin <> 'log'), 0) AS has_settings,
           coalesce(t.task IN (SELECT task FROM exported_setting WHERE name = 'table_included'), 1) AS has_selection,
           max(iif(s.name = 'product_name', s.value, NULL)) AS product_name,
           max(iif(s.name = 'version', s.value, NULL)) AS version,
           max(iif(s.name = 'source_type', s.value, NULL)) AS source_type,
           max(iif(s.name = 'target_type', s.value, NULL)) AS target_type,
           max(iif(s.name = 'apply_mode', s.value, NULL)) AS apply_mode
    FROM (SELECT task FROM logged_task UNION SELECT task FROM task_settings) t
    LEFT JOIN task_settings s ON s.task IS t.task
    GROUP BY t.task
)
SELECT *,
       (SELECT dialect FROM endpoint_dialect WHERE source_type LIKE words ORDER BY rowid) AS source_dialect,
       (SELECT dialect FROM endpoint_dialect WHERE target_type LIKE words ORDER BY rowid) AS target_dialect
FROM profile;
