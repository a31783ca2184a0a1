-- reads: conflict conflict_mention events changes defined_columns
-- writes: dbvisit_conflicts

-- Joins each conflict to the mined change that it blocks.

-- A table's key: from its DDL, or from a PLOG's key flags, or else the columns that a PLOG gives as key values.
CREATE TABLE conflict_key (table_name TEXT PRIMARY KEY, columns TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO conflict_key
SELECT t.table_name, json_group_array(DISTINCT upper(d.name))
FROM (SELECT DISTINCT table_name FROM conflict) t
JOIN defined_columns d ON d.in_key AND same_table(d.table_name, t.table_name)
GROUP BY t.table_name;
INSERT OR IGNORE INTO conflict_key
SELECT r.table_name, json_group_array(DISTINCT upper(j.value ->> 'name'))
FROM raw_setting r, json_each(r.attrs, '$.columns') j
WHERE r.name = 'plog_object' AND r.table_name IN (SELECT table_name FROM conflict) AND j.value ->> 'is_key'
GROUP BY r.table_name;
INSERT OR IGNORE INTO conflict_key
SELECT table_name, (SELECT json_group_array(upper(key)) FROM json_each(key_values))
FROM (SELECT table_name, key_values, min(length(key_values)) FROM changes
      WHERE format = 'plog' AND key_values <> '{}' AND table_name IN (SELECT table_name FROM conflict)
      GROUP BY table_name LIMIT iif(EXISTS (SELECT 1 FROM conflict), -1, 0));

-- row_key spells a row's key, or all its values where the key is unknown, so that both sides can meet on an index.
CREATE TABLE conflict_candidate AS
SELECT raw_id, file, line, time, table_name, op, xid, scn, CAST(position AS INTEGER) AS lcr, outcome, key_values, image,
       (SELECT json_group_array(item) FROM (
            SELECT json_array(upper(key), value) AS item FROM json_each(image)
            WHERE value IS NOT NULL AND (columns IS NULL OR upper(key) IN (SELECT value FROM json_each(columns)))
            ORDER BY 1)) AS row_key
FROM (SELECT c.*, k.columns, json_patch(json_patch(c.new_values, c.old_values), c.key_values) AS image
      FROM changes c LEFT JOIN conflict_key k USING (table_name)
      WHERE c.product = 'dbvisit' AND c.stage = 'capture'
        AND (c.xid IN (SELECT xid FROM conflict) OR c.position IN (SELECT conflict_id FROM conflict)
             OR c.table_name IN (SELECT table_name FROM conflict WHERE xid IS NULL AND image IS NOT NULL)))
LIMIT iif(EXISTS (SELECT 1 FROM conflict), -1, 0);
CREATE UNIQUE INDEX conflict_candidate_by_id ON conflict_candidate (raw_id);
CREATE INDEX conflict_candidate_by_lcr ON conflict_candidate (lcr, xid);
CREATE INDEX conflict_candidate_by_row ON conflict_candidate (table_name, op, row_key, xid, scn);

UPDATE conflict SET key_columns = (SELECT columns FROM conflict_key k WHERE k.table_name = conflict.table_name);
UPDATE conflict SET row_key = (
    SELECT json_group_array(item) FROM (
        SELECT json_array(upper(key), value) AS item FROM json_each(image)
        WHERE value IS NOT NULL AND (key_columns IS NULL OR upper(key) IN (SELECT value FROM json_each(key_columns)))
        ORDER BY 1))
WHERE image IS NOT NULL;

-- A conflict's id is its change's id across files; a dump shows only the last nine digits. Failing that it goes by the
-- row, and only if one change alone fits.
UPDATE conflict AS f SET captured_id = coalesce(
    (SELECT min(raw_id) FROM conflict_candidate c
     WHERE c.lcr = CAST(f.conflict_id AS INTEGER) AND coalesce(c.xid = f.xid, c.lcr >= 1000000000)
       AND coalesce(c.op = f.op, true)),
    (SELECT min(raw_id) FROM conflict_candidate c
     WHERE c.lcr = CAST(f.conflict_id AS INTEGER) % 1000000000 AND c.xid = f.xid AND coalesce(c.op = f.op, true)),
    (SELECT min(raw_id) FROM conflict_candidate c
     WHERE c.table_name = f.table_name AND c.op = f.op AND c.row_key = f.row_key AND c.xid = f.xid AND c.scn = f.scn),
    (SELECT iif(count(*) = 1, min(raw_id), NULL) FROM (
        SELECT raw_id FROM conflict_candidate c
        WHERE c.table_name = f.table_name AND c.op = f.op AND c.row_key = f.row_key AND c.xid = f.xid LIMIT 2)),
    (SELECT iif(count(*) = 1, min(raw_id), NULL) FROM (
        SELECT raw_id FROM conflict_candidate c
        WHERE f.xid IS NULL AND c.table_name = f.table_name AND c.op = f.op AND c.row_key = f.row_key LIMIT 2)));

UPDATE conflict AS f
SET table_name = c.table_name, op = c.op, xid = coalesce(f.xid, c.xid), scn = coalesce(f.scn, c.scn),
    image = coalesce(f.image, c.image),
    key_columns = coalesce(f.key_columns,
                           (SELECT nullif(json_group_array(upper(key)), '[]') FROM json_each(c.key_values))),
    from_clause = coalesce(f.from_clause, '"' || replace(replace(c.table_name, '"', '""'), '.', '"."') || '"'),
    conditions = coalesce(f.conditions, (
        SELECT json_group_object(
            key, '"' || replace(key, '"', '""') || iif(value IS NULL, '" IS NULL', '" = ' || quote(value)))
        FROM json_each(iif(c.op = 'insert', c.image, c.key_values))))
FROM conflict_candidate c WHERE c.raw_id = f.captured_id;

CREATE TABLE conflict_transaction (xid TEXT PRIMARY KEY, tables TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO conflict_transaction
SELECT xid, json_group_array(DISTINCT table_name) FROM conflict_candidate WHERE xid IN (SELECT xid FROM conflict)
GROUP BY xid;

CREATE TABLE conflict_handler AS SELECT * FROM conflict_handlers WHERE table_name IS NOT NULL;
CREATE INDEX conflict_handler_by_table ON conflict_handler (table_name COLLATE NOCASE);

INSERT INTO dbvisit_conflicts
WITH progress AS (
    -- How far APPLY is known to have come without waiting.
    SELECT max(attrs ->> 'plog') AS plog, max(attrs ->> 'scn') AS scn FROM events
    WHERE kind = 'process.status' AND product = 'dbvisit' AND attrs ->> 'process' GLOB 'APPLY*' AND position IS NULL
), keyed AS (
    SELECT f.*,
           (SELECT iif(count(*) = json_array_length(f.key_columns), group_concat(value, ' AND '), NULL)
            FROM json_each(f.conditions) WHERE upper(key) IN (SELECT value FROM json_each(f.key_columns))) AS by_key,
           -- Dbvisit ends a WHERE clause with the key, and most tables begin with it.
           iif(f.op = 'insert', (SELECT value FROM json_each(f.conditions) ORDER BY id LIMIT 1),
               (SELECT value FROM json_each(f.conditions) ORDER BY id DESC LIMIT 1)) AS by_position,
           (SELECT handler FROM conflict_handler h WHERE h.table_name = f.table_name COLLATE NOCASE AND h.op = f.op
              AND h.category = iif(f.category = 'lock_timeout', 'error', f.category)) AS configured_handler,
           coalesce(iif(CAST(f.conflict_id AS INTEGER) >= 1000000000,
                        p.plog > CAST(f.conflict_id AS INTEGER) / 1000000000, NULL) OR p.scn > f.scn,
                        false) AS is_passed
    FROM conflict f, progress p
)
SELECT k.conflict_id, k.task, k.table_name, k.op, coalesce(k.category, 'unknown') AS category, k.error_code, k.handler,
       CASE WHEN k.handler = 'FORCE' AND k.category = 'too_many' THEN 'forced'
            WHEN k.handler IN ('DISCARD', 'IGNORE', 'FORCE') THEN iif(c.outcome = 'rolled_back', 'undone', 'discarded')
            WHEN k.handler = 'IGNOREALL' THEN 'all_ignored'
            WHEN k.handler IN ('ERROR', 'ROLLBACK') THEN 'transaction_lost'
            WHEN k.handler = 'OVERWRITE' THEN 'overwritten'
            WHEN k.handler IN ('NEWER', 'OLDER', 'PLSQL', 'SQL') THEN 'decided'
            WHEN k.identity GLOB 'counter *' THEN iif(k.handler IS NOT NULL AND k.is_behind, 'waiting', 'counted')
            WHEN k.handler IS NOT NULL OR k.is_awaited THEN iif(k.is_passed, 'passed', 'waiting')
            WHEN k.configured_handler IN ('DISCARD', 'FORCE', 'ERROR') THEN 'presumed_lost'
            ELSE 'unstated' END AS state,
       k.configured_handler, k.retries, k.counted, k.xid, k.scn, t.tables AS transaction_tables,
       'SELECT * FROM ' || k.from_clause || ' WHERE ' || coalesce(k.by_key, k.by_position) AS key_select,
       k.by_key IS NOT NULL AS key_is_known, k.image AS row_values,
       earliest.file, earliest.line, earliest.time, latest.file AS last_file, latest.line AS last_line,
       latest.time AS last_time,
       handled.file AS handler_file, handled.line AS handler_line,
       status.file AS status_file, status.line AS status_line, status.time AS status_time,
       c.file AS change_file, c.line AS change_line, c.time AS change_time, k.first_seq AS seq
FROM keyed k
JOIN conflict_mention earliest ON earliest.seq = k.first_seq
JOIN conflict_mention latest ON latest.seq = k.last_seq
LEFT JOIN conflict_mention handled ON handled.seq = k.handler_seq
LEFT JOIN conflict_mention status ON status.seq = k.status_seq
LEFT JOIN conflict_candidate c ON c.raw_id = k.captured_id
LEFT JOIN conflict_transaction t ON t.xid = k.xid
ORDER BY k.first_seq;

DROP TABLE conflict;
DROP TABLE conflict_mention;
DROP TABLE conflict_candidate;
DROP TABLE conflict_key;
DROP TABLE conflict_handler;
DROP TABLE conflict_transaction;
