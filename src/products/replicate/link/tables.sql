-- Replicate's and DMS's own tables and views. runs.cpp fills the first.

CREATE TABLE replicate_run (
    lane INTEGER NOT NULL, number INTEGER NOT NULL, seq INTEGER NOT NULL,
    file TEXT NOT NULL, line INTEGER NOT NULL, time TEXT,
    end_file TEXT NOT NULL, end_line INTEGER NOT NULL, end_time TEXT,
    ending TEXT NOT NULL,
    started INTEGER NOT NULL, -- 0 if the logs begin after it did; mode, scope and position are then unknown
    mode TEXT, scope TEXT, position TEXT, retry INTEGER NOT NULL, pid INTEGER,
    resume_position TEXT, saved_position TEXT, crash_seq INTEGER,
    PRIMARY KEY (lane, number)
);
CREATE INDEX replicate_run_by_seq ON replicate_run (lane, seq);

-- ending:
--   stopped   in good order                    crashed   a line says so
--   failed    on an error                      killed    it did not stop in time
--   retried   restarted by itself on an error  vanished  its log just ends, and a new process follows
--   open      the logs end first               unknown   a start follows, and nothing shows why
-- A run holds the events from seq up to, and not including, next_seq.
CREATE VIEW runs AS
SELECT l.task, r.number, r.file, r.line, r.time, r.end_file, r.end_line, r.end_time, r.ending,
       r.ending = 'open' AS ongoing, r.started, r.mode, r.scope, r.position, r.retry, r.pid,
       r.resume_position, r.saved_position,
       n.file AS next_file, n.line AS next_line, n.time AS next_time, n.mode AS next_mode,
       l.product, r.lane, r.seq, coalesce(n.seq, 1 << 62) AS next_seq, r.crash_seq
FROM replicate_run r
JOIN lane l ON l.id = r.lane
LEFT JOIN replicate_run n ON n.lane = r.lane AND n.number = r.number + 1
                         AND r.number = n.number - 1; -- Said both ways, so that either side is found by its key.

CREATE VIEW replicate_load AS SELECT * FROM table_load;

CREATE TABLE logged_task (task TEXT);
CREATE INDEX logged_task_by_task ON logged_task (task);

-- `hides` is 1 where a conflict is turned into another operation. A missed delete is ignored by everyone's default.
CREATE VIEW conflict_policies AS
SELECT DISTINCT task, substr(name, 1, 6) AS op, value AS policy, value IN ('upsert', 'merge') AS hides, file, line
FROM exported_setting WHERE name IN ('insert_conflict', 'update_conflict', 'delete_conflict') AND in_scope;

-- A NULL table is every table of the task. `ranges` is NULL for a condition that cannot be tested against a key.
CREATE VIEW row_filters AS
SELECT task, table_name, value AS condition, json_extract(attrs, '$.column') AS column_name,
       nullif(json_extract(attrs, '$.ranges'), '[]') AS ranges, json_extract(attrs, '$.excludes') AS excludes,
       min(file) AS file, line
FROM exported_setting WHERE name = 'row_filter' AND in_scope
GROUP BY task, table_name, value;
