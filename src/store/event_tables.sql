-- An event is stored in parts, because an incident's log says the same few things again and again. A form, a subject
-- or a wording belongs to one file, and to events of one origin. The link stage joins the parts as the view raw_event.

CREATE TABLE raw_form (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    kind TEXT NOT NULL, recalled INTEGER NOT NULL,
    severity TEXT, component TEXT, thread TEXT, code TEXT, task TEXT,
    digits INTEGER, offset_minutes INTEGER
);

CREATE TABLE raw_subject (id INTEGER PRIMARY KEY, table_name TEXT, target_table TEXT, table_id INTEGER);

CREATE TABLE raw_wording (id INTEGER PRIMARY KEY, xid TEXT, position TEXT, attrs TEXT NOT NULL, text TEXT NOT NULL);

CREATE TABLE raw_occurrence (
    source_id INTEGER NOT NULL,
    line INTEGER NOT NULL,
    from_catalog INTEGER NOT NULL, -- 1: derived from the text, and derived again when the catalog changes
    number INTEGER NOT NULL,       -- rises through the file's events of that origin
    local_us INTEGER,
    form INTEGER NOT NULL,
    subject INTEGER,               -- NULL if it names no table
    wording INTEGER NOT NULL,
    PRIMARY KEY (source_id, line, from_catalog, number)
) WITHOUT ROWID;
