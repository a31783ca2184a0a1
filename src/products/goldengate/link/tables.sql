-- What GoldenGate's link steps write. A column named *seq refers to events.seq.

-- Reports and discard files of one thread of a coordinated or parallel Replicat.
CREATE TABLE gg_thread_file (source_id INTEGER PRIMARY KEY, thread TEXT NOT NULL);

-- The groups that write to Oracle, whose errors they give by number alone.
CREATE TABLE gg_oracle_writer (task TEXT PRIMARY KEY);
INSERT OR IGNORE INTO gg_oracle_writer
SELECT coalesce(r.task, s.task) FROM source s CROSS JOIN raw_setting r ON r.source_id = s.id
WHERE s.product = 'goldengate' AND r.name = 'target_type' AND r.value = 'Oracle';

-- One list of parameters: a file, or a run's echo in its report.
CREATE TABLE gg_configuration (
    id INTEGER PRIMARY KEY,
    task TEXT,
    role TEXT,            -- extract, pump, replicat, load; NULL for Manager's
    origin TEXT NOT NULL, -- file or echo
    source_id INTEGER NOT NULL, file TEXT NOT NULL, line INTEGER NOT NULL,
    gap TEXT,             -- why a part of it is unknown
    run INTEGER,
    in_use INTEGER NOT NULL DEFAULT 0, -- the best account of its group for some period; an echo outranks a file
    from_seq INTEGER, to_seq INTEGER
);
CREATE INDEX gg_configuration_by_task ON gg_configuration (task);
CREATE INDEX gg_configuration_by_run ON gg_configuration (run);
-- Its statements, with includes and macros expanded.
CREATE TABLE gg_parameter (
    configuration INTEGER NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, file TEXT NOT NULL, line INTEGER NOT NULL
);
CREATE INDEX gg_parameter_by_name ON gg_parameter (configuration, name);
-- Its MAP and TABLE statements, and its exclusions. Names may hold wildcards.
CREATE TABLE gg_mapping (
    id INTEGER PRIMARY KEY, configuration INTEGER NOT NULL,
    table_name TEXT NOT NULL, target_table TEXT, is_exclusion INTEGER NOT NULL,
    routing TEXT, -- THREAD or THREADRANGE, with the key that it hashes
    passes_over TEXT NOT NULL, -- a JSON array: tables that its wildcard matches, but that it does not map
    file TEXT NOT NULL, line INTEGER NOT NULL,
    last_part TEXT NOT NULL, -- of table_name, in upper case, or * if it has a wildcard: lists can be thousands long
    trail TEXT, -- the trail or file that is named last above it. An exclusion with none holds for every trail
    states_truncates INTEGER NOT NULL -- GETTRUNCATES or IGNORETRUNCATES is in force for it
);
CREATE INDEX gg_mapping_by_table ON gg_mapping (configuration, table_name);
CREATE INDEX gg_mapping_by_part ON gg_mapping (configuration, is_exclusion, last_part);
-- What drops, changes or hides rows, for each mapping that it applies to.
CREATE TABLE gg_option (
    mapping INTEGER NOT NULL, name TEXT NOT NULL, detail TEXT NOT NULL, file TEXT NOT NULL, line INTEGER NOT NULL
);
CREATE INDEX gg_option_by_mapping ON gg_option (mapping);

-- One process of a group. ending is stopped, forced, abended, killed, vanished, unknown or open.
CREATE TABLE gg_run (
    id INTEGER PRIMARY KEY, task TEXT, role TEXT,
    seq INTEGER NOT NULL, has_start INTEGER NOT NULL, end_seq INTEGER NOT NULL, ending TEXT NOT NULL, next_seq INTEGER
);
CREATE INDEX gg_run_by_task ON gg_run (task, seq);
CREATE TABLE gg_launch (source_id INTEGER NOT NULL, line INTEGER NOT NULL, run INTEGER NOT NULL);
CREATE INDEX gg_launch_by_run ON gg_launch (run);
CREATE INDEX gg_launch_by_line ON gg_launch (source_id, line);

-- An error with its cascade. Restarts that fail in the same place share a loop.
CREATE TABLE gg_incident (
    id INTEGER PRIMARY KEY, task TEXT, is_abend INTEGER NOT NULL, loop INTEGER NOT NULL,
    seq INTEGER NOT NULL, resume_seq INTEGER,
    table_name TEXT, error INTEGER, op TEXT, key TEXT, failed_thread TEXT,
    errors TEXT NOT NULL, records TEXT NOT NULL, evidence TEXT NOT NULL, -- JSON arrays
    lines INTEGER NOT NULL,
    is_cut INTEGER NOT NULL DEFAULT 0 -- the file ends on a failed change, before Replicat abended or went on
);
CREATE INDEX gg_incident_by_task ON gg_incident (task);
CREATE TABLE gg_incident_event (seq INTEGER PRIMARY KEY, incident INTEGER NOT NULL);
CREATE INDEX gg_incident_event_by_incident ON gg_incident_event (incident);

-- A group was told to read from somewhere else. kind is alter, skip or start. The rows at risk changed between
-- from_seq and end_seq.
CREATE TABLE gg_move (
    id INTEGER PRIMARY KEY, task TEXT, kind TEXT NOT NULL, variant TEXT NOT NULL,
    seq INTEGER NOT NULL, from_seq INTEGER NOT NULL, end_seq INTEGER, incident INTEGER,
    old_position TEXT, new_position TEXT, xid TEXT, skipped INTEGER,
    begin_us INTEGER, -- the time that it was told to begin at
    new_file INTEGER  -- the trail file at whose start it was placed
);

-- Integrated Replicat's retries that ended in no abend and no discard.
CREATE TABLE gg_retry (seq INTEGER PRIMARY KEY, is_collision INTEGER NOT NULL);

-- The last reading of each period's counters.
CREATE TABLE gg_statistics (
    seq INTEGER PRIMARY KEY, task TEXT, thread TEXT, role TEXT, table_name TEXT, since TEXT, until TEXT,
    since_us INTEGER, until_us INTEGER, utc_shift_us INTEGER,
    inserts INTEGER, updates INTEGER, deletes INTEGER, discards INTEGER, collisions INTEGER,
    extract_seq INTEGER -- for a Replicat, an Extract's reading of the same table and period
);
