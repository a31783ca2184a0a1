-- What the link steps write. link/plan.hpp says how they are ordered.

CREATE INDEX fact_by_kind ON fact (kind);
CREATE INDEX template_by_source ON template (source_id);

CREATE VIEW event_occurrence AS SELECT (source_id << 40) + number * 2 + from_catalog AS id, * FROM raw_occurrence;
-- Each stored event whole. It is quick by source_id and line. To choose from a large file by kind, ask raw_form first.
CREATE VIEW raw_event AS
SELECT o.id, o.source_id, o.line, o.local_us, f.digits, f.offset_minutes, f.kind, o.from_catalog, f.recalled, f.severity,
       f.component, f.thread, f.code, f.task, t.table_name, t.target_table, t.table_id, w.xid, w.position, w.attrs, w.text,
       o.form
FROM event_occurrence o CROSS JOIN raw_form f ON f.id = o.form LEFT JOIN raw_subject t ON t.id = o.subject
LEFT JOIN raw_wording w ON w.id = o.wording;

-- From this line on, the file's records belong to this task. It starts as source.task, from line 0.
CREATE TABLE source_task (
    source_id INTEGER NOT NULL, from_line INTEGER NOT NULL, task TEXT NOT NULL,
    PRIMARY KEY (source_id, from_line)
) WITHOUT ROWID;
INSERT INTO source_task SELECT id, 0, task FROM source WHERE task IS NOT NULL AND status IN ('read', 'partial');

-- Where a file is not simply its task's log. covers = 0: a server's log, which proves nothing of a task by being quiet.
-- apart = 1: with no task it has a lane of its own, where such files of one format otherwise share one.
CREATE TABLE source_role (source_id INTEGER PRIMARY KEY, covers INTEGER NOT NULL, apart INTEGER NOT NULL);

-- The logs that show a beginning: a banner, or the start of a run.
CREATE TABLE source_head (source_id INTEGER PRIMARY KEY);
-- The logs that hold only some of their lines, and so rule nothing out. reason reads "it has no times".
CREATE TABLE source_excerpt (source_id INTEGER PRIMARY KEY, reason TEXT NOT NULL);

-- From this line on, a component logs less than it does by default. With no component, the lane's whole log does.
CREATE TABLE muted_component (lane INTEGER NOT NULL, component TEXT, file TEXT NOT NULL, line INTEGER NOT NULL);

-- These lines only repeat lines of another file, and count there.
CREATE TABLE shadow (
    source_id INTEGER NOT NULL, first_line INTEGER NOT NULL, last_line INTEGER NOT NULL, of_source INTEGER NOT NULL,
    PRIMARY KEY (source_id, first_line)
) WITHOUT ROWID;

-- Corrections to raw rows. A NULL leaves that column as it was read.
CREATE TABLE hidden_event (raw_id INTEGER PRIMARY KEY);
CREATE TABLE event_fix (raw_id INTEGER PRIMARY KEY, task TEXT, table_name TEXT);
CREATE TABLE change_fix (
    raw_id INTEGER PRIMARY KEY,
    hidden INTEGER, table_name TEXT, outcome TEXT, key_values TEXT, old_values TEXT, new_values TEXT
);
-- The outcome of every change of this transaction whose own is unknown.
CREATE TABLE transaction_outcome (
    product TEXT NOT NULL, xid TEXT NOT NULL, outcome TEXT NOT NULL, PRIMARY KEY (product, xid)
) WITHOUT ROWID;

-- One table's two names. Rows that name both are added by the step `events`.
CREATE TABLE table_alias (
    target_name TEXT NOT NULL COLLATE NOCASE, source_name TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (target_name, source_name)
) WITHOUT ROWID;

-- The host that a line of the file names, where its parser gave none. Files from one host share a clock.
CREATE TABLE source_host (source_id INTEGER PRIMARY KEY, host TEXT NOT NULL);
-- At local_us this file's clock was offset_minutes ahead of UTC. basis reads "from the load timestamps".
CREATE TABLE zone_hint (
    source_id INTEGER NOT NULL, local_us INTEGER NOT NULL, offset_minutes INTEGER NOT NULL, basis TEXT NOT NULL
);
-- A time in [from_us, to_us) on one of these lines has this offset. A time in no range has no known instant.
CREATE TABLE zone_range (
    source_id INTEGER NOT NULL, from_us INTEGER NOT NULL, to_us INTEGER NOT NULL,
    first_line INTEGER NOT NULL, last_line INTEGER NOT NULL, offset_minutes INTEGER NOT NULL
);
CREATE INDEX zone_range_by_source ON zone_range (source_id);
CREATE TABLE source_zone (source_id INTEGER PRIMARY KEY, utc_offset INTEGER, basis TEXT);

-- The files that hold anything, earliest first.
CREATE TABLE source_order (rank INTEGER PRIMARY KEY, source_id INTEGER NOT NULL UNIQUE);
INSERT INTO source_order (source_id)
SELECT id FROM source WHERE status IN ('read', 'partial') ORDER BY first_us NULLS LAST, file;

-- A lane is one task of one product, or one file that names no task. Join on it where task may be NULL.
CREATE TABLE lane (id INTEGER PRIMARY KEY, product TEXT, task TEXT);
CREATE INDEX lane_by_task ON lane (product, task);
-- The files that speak for a lane. `covers` is 0 for one that is not its log, and so proves nothing by being quiet.
CREATE TABLE lane_source (
    lane INTEGER NOT NULL, source_id INTEGER NOT NULL, covers INTEGER NOT NULL, PRIMARY KEY (lane, source_id)
) WITHOUT ROWID;

-- A lane that is listed here carries only the tables that it is listed with. With NULL alone it carries none.
CREATE TABLE lane_table (lane INTEGER NOT NULL, table_name TEXT);

-- A lane's events of one kind. SQLite builds an index on one number faster than on two.
CREATE TABLE event_group (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, lane INTEGER NOT NULL, UNIQUE (kind, lane));

-- seq is the order of the whole case: by time between files, by line within one. The last three are ids in raw_form,
-- raw_subject and raw_wording.
CREATE TABLE event_row (
    seq INTEGER PRIMARY KEY,
    group_id INTEGER NOT NULL, table_name TEXT,
    source_id INTEGER NOT NULL, line INTEGER NOT NULL, local_us INTEGER, utc_us INTEGER,
    form INTEGER NOT NULL, subject INTEGER, wording INTEGER NOT NULL
);
-- event is a view of: event_row event_group
CREATE VIEW event AS
SELECT e.seq, g.lane, g.kind, (SELECT severity FROM raw_form WHERE id = e.form) AS severity, e.table_name,
       e.source_id, e.line, e.local_us, e.utc_us, e.form, e.subject, e.wording
FROM event_row e JOIN event_group g ON g.id = e.group_id;

-- The tables that each lane's events name.
CREATE TABLE event_table (lane INTEGER NOT NULL, table_name TEXT NOT NULL);

-- Which events there are, so that a question about severities need not read them all.
CREATE TABLE event_tally (
    lane INTEGER NOT NULL, kind TEXT NOT NULL, severity TEXT, events INTEGER NOT NULL, first_seq INTEGER NOT NULL
);
CREATE INDEX event_tally_by_lane ON event_tally (lane);

CREATE TABLE span_kind (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
-- ending is closed, broken, reopened or open. repeats counts the openings that it took in.
-- A key that ends in its table is stored without it.
CREATE TABLE span (
    kind_id INTEGER NOT NULL, seq INTEGER NOT NULL, end_seq INTEGER, ending TEXT NOT NULL, key TEXT,
    key_ends_in_table INTEGER NOT NULL, table_name TEXT, repeats INTEGER NOT NULL
);
CREATE INDEX span_by_kind ON span (kind_id, seq);

-- Rows of `settings` that a step worked out. seq is that of the event they came from, if any.
CREATE TABLE linked_setting (
    source_id INTEGER NOT NULL, line INTEGER NOT NULL, seq INTEGER, task TEXT, table_name TEXT,
    name TEXT NOT NULL, value TEXT NOT NULL
);

-- A stretch for which a lane's lines are missing. Times are as written on the lines named.
CREATE TABLE hole (
    lane INTEGER NOT NULL,
    file TEXT NOT NULL, line INTEGER NOT NULL, time TEXT NOT NULL,
    end_file TEXT NOT NULL, end_line INTEGER NOT NULL, end_time TEXT NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX hole_by_end ON hole (lane, end_time);

-- One process of a task, from its start to its end. Each product adds its own, in order. Times are as written.
CREATE TABLE task_run (
    lane INTEGER NOT NULL,
    file TEXT NOT NULL, line INTEGER NOT NULL, time TEXT, seq INTEGER, -- seq: of the event, if the line is one
    end_file TEXT NOT NULL, end_line INTEGER NOT NULL, end_time TEXT, end_seq INTEGER,
    utc_us INTEGER, end_utc_us INTEGER, -- needed only where one lane's files may keep different clocks
    started INTEGER,                    -- 0 if the logs begin after it did
    -- failed: on an error. killed: by a person or a supervisor. crashed: it died. ongoing: the logs end first.
    ending TEXT NOT NULL CHECK (ending IN ('orderly', 'failed', 'killed', 'crashed', 'unknown', 'ongoing')),
    own_ending TEXT,                    -- the product's word for it, such as abended
    down_at_end INTEGER NOT NULL,       -- 0 if it may have gone on quietly after end_time
    called TEXT NOT NULL DEFAULT 'the task', -- in a sentence
    role TEXT, mode TEXT,               -- in the product's own words
    captures INTEGER, loads INTEGER,    -- whether it carries changes, and whether it loads tables; NULL if not known
    loads_all INTEGER NOT NULL DEFAULT 0 -- it began by loading every table of the task
);
CREATE INDEX task_run_by_lane ON task_run (lane);

-- One attempt to load a table.
CREATE TABLE table_load (
    lane INTEGER NOT NULL, table_name TEXT NOT NULL, attempt INTEGER NOT NULL,
    seq INTEGER NOT NULL, end_seq INTEGER NOT NULL,
    sent INTEGER, received INTEGER, skipped INTEGER, transferred INTEGER, segments INTEGER,
    started INTEGER NOT NULL, finished INTEGER NOT NULL,
    across_cut INTEGER NOT NULL, -- lines are missing after its start, so its counts may be two attempts'
    mismatch TEXT,               -- skipped, short, received_only or over; judged segment by segment
    sent_seq INTEGER, received_seq INTEGER, transferred_seq INTEGER,
    PRIMARY KEY (lane, table_name, attempt)
) WITHOUT ROWID;

-- Products whose cases call for row counts. A source table whose bare name matches `source_only` has no twin.
CREATE TABLE counting_product (product TEXT NOT NULL, source_only TEXT);

-- The settings in a task's exported definition. One that defines a task which the case is not about is not `in_scope`.
CREATE TABLE exported_setting (
    task, table_name TEXT, name TEXT, value TEXT, attrs TEXT, file TEXT, line INT, exported, in_scope
);
CREATE INDEX exported_setting_by_name ON exported_setting (name, task);
CREATE INDEX exported_setting_by_task ON exported_setting (task);

-- One value for each task and name. origin is log, export or default.
CREATE TABLE task_settings (task, name TEXT, value TEXT, origin, file TEXT, line INT);
CREATE INDEX task_settings_by_name ON task_settings (name, task);
CREATE INDEX task_settings_by_task ON task_settings (task);

CREATE TABLE task_profiles (
    task TEXT, has_log, has_settings, has_selection, product_name, version, source_type, target_type, apply_mode,
    source_dialect TEXT, target_dialect TEXT
);
CREATE INDEX task_profiles_by_task ON task_profiles (task);

-- The SQL dialect of an endpoint whose type is LIKE these words. The first that fits counts.
CREATE TABLE endpoint_dialect (words TEXT NOT NULL, dialect TEXT NOT NULL);
INSERT INTO endpoint_dialect VALUES
    ('%redshift%', 'redshift'), ('%snowflake%', 'snowflake'), ('%databricks%', 'databricks'), ('%bigquery%', 'bigquery'),
    ('%synapse%', 'synapse'), ('%postgre%', 'postgresql'), ('%mysql%', 'mysql'), ('%maria%', 'mysql'),
    ('%oracle%', 'oracle'), ('%sql%server%', 'sqlserver'), ('%azure%sql%', 'sqlserver'), ('%db2%', 'db2'),
    ('%kafka%', 'stream'), ('%kinesis%', 'stream'), ('%event%hub%', 'stream'), ('%pub%sub%', 'stream'),
    ('%s3%', 'files'), ('%adls%', 'files'), ('%hadoop%', 'files'), ('%cloud%storage%', 'files'), ('file%', 'files'),
    ('%log%stream%', 'files');
