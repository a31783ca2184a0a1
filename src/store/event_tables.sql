-- An event is stored in three parts, because an incident's log says the same few things again and again. A form or a
-- wording belongs to one file, and to events of one origin. The link stage joins the parts as the view raw_event.

CREATE TABLE raw_form (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    kind TEXT NOT NULL, recalled INTEGER NOT NULL,
    severity TEXT, component TEXT, thread TEXT, code TEXT, task TEXT,
    digits INTEGER, offset_minutes INTEGER
);

CREATE TABLE raw_wording (
    id INTEGER PRIMARY KEY,
    table_name TEXT, target_table TEXT, table_id INTEGER, xid TEXT, position TEXT,
    attrs TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE TABLE raw_occurrence (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    line INTEGER NOT NULL,
    from_catalog INTEGER NOT NULL, -- 1: derived from the text, and derived again when the catalog changes
    local_us INTEGER,
    form INTEGER NOT NULL,
    wording INTEGER NOT NULL
);
CREATE INDEX raw_occurrence_by_line ON raw_occurrence (source_id, line, from_catalog);
