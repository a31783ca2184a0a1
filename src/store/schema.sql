-- Case format 2. These tables, and those of event_tables.sql, hold what was read and what was stated. Every other table
-- and view in a case belongs to the link stage, which drops and rebuilds them all, so only a change here needs a migration.
-- A column named *_us is microseconds since 1970 on the file's own clock, unless its name says UTC.

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE source (
    id INTEGER PRIMARY KEY,
    file TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL, -- read, partial, duplicate, skipped, failed
    reason TEXT,
    format TEXT,
    product TEXT,
    is_log INTEGER NOT NULL DEFAULT 0,
    is_binary INTEGER NOT NULL DEFAULT 0,
    side TEXT, -- source or target, where the user said so
    sha256 TEXT,
    lines INTEGER NOT NULL DEFAULT 0,
    records INTEGER NOT NULL DEFAULT 0,
    unparsed INTEGER NOT NULL DEFAULT 0,
    first_us INTEGER, first_digits INTEGER, first_line INTEGER, -- the earliest time in the file
    last_us INTEGER, last_digits INTEGER, last_line INTEGER,    -- and the latest
    task TEXT,
    host TEXT,
    notes TEXT,
    attrs TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX source_by_content ON source (sha256);

-- All text. The large values have tables of their own, so that choosing blocks reads none of them.
CREATE TABLE block (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    first_line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    min_us INTEGER,
    max_us INTEGER
);
CREATE INDEX block_by_line ON block (source_id, first_line);
CREATE TABLE block_data (id INTEGER PRIMARY KEY, text BLOB NOT NULL, layout BLOB NOT NULL);
CREATE TABLE block_words (id INTEGER PRIMARY KEY, bloom BLOB NOT NULL);

CREATE TABLE raw_change (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    line INTEGER NOT NULL,
    local_us INTEGER, digits INTEGER, offset_minutes INTEGER,
    stage TEXT NOT NULL, op TEXT, outcome TEXT NOT NULL,
    task TEXT, table_name TEXT, target_table TEXT, xid TEXT, scn INTEGER, position TEXT,
    attrs TEXT NOT NULL,
    key_values TEXT NOT NULL, old_values TEXT NOT NULL, new_values TEXT NOT NULL
);
CREATE INDEX raw_change_by_line ON raw_change (source_id, line);

CREATE TABLE raw_setting (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    line INTEGER NOT NULL,
    task TEXT, table_name TEXT,
    name TEXT NOT NULL, value TEXT NOT NULL, attrs TEXT NOT NULL
);
CREATE INDEX raw_setting_by_line ON raw_setting (source_id, line);

CREATE TABLE raw_problem (source_id INTEGER NOT NULL, line INTEGER, message TEXT NOT NULL, help TEXT, excerpt TEXT);

-- Unknown messages at info and above, grouped by shape; a bounded number for each file.
CREATE TABLE template (
    source_id INTEGER NOT NULL,
    severity TEXT, component TEXT, shape TEXT NOT NULL,
    count INTEGER NOT NULL, first_line INTEGER NOT NULL, example TEXT NOT NULL
);

-- How much each thread of each component wrote at each level, and when.
CREATE TABLE level_count (
    source_id INTEGER NOT NULL,
    component TEXT, thread TEXT, severity TEXT,
    records INTEGER NOT NULL, first_us INTEGER, last_us INTEGER
);
CREATE INDEX level_count_by_source ON level_count (source_id);

-- What a file's timestamps did, noted while it was read:
--   back     the clock stepped back by `value` microseconds at this line
--   offset   from this line on, stamps state an offset of `value` minutes
--   silence  the file's longest wait for a record, `value` microseconds, ended at this line
CREATE TABLE clock_mark (
    source_id INTEGER NOT NULL,
    kind TEXT NOT NULL, line INTEGER NOT NULL, local_us INTEGER NOT NULL, value INTEGER NOT NULL
);
CREATE INDEX clock_mark_by_source ON clock_mark (source_id);

CREATE TABLE fact (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL, attrs TEXT NOT NULL,
    stated_by TEXT, stated_at TEXT,
    withdrawn INTEGER NOT NULL DEFAULT 0, withdrawn_at TEXT
);

-- The user's own rules and message patterns.
CREATE TABLE user_file (name TEXT PRIMARY KEY, text TEXT NOT NULL);
