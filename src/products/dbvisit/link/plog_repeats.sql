-- reads: plog_file shadow change_fix:decoded
-- writes: plog_repeat change_fix:repeats hidden_event:repeats

-- After a restart MINE writes some sequences again, and a package may hold a cut copy beside a whole one.
-- Whatever an earlier file already has is hidden. Equal changes within one file are numbered, so they all survive.
-- Change ids are left out of the comparison, because nothing says that MINE numbers them alike a second time.
CREATE TABLE plog_twin AS
SELECT source_id, mine, place FROM (
    SELECT *, count(*) OVER (PARTITION BY twin) AS copies FROM plog_file
    WHERE source_id = content_id AND twin IS NOT NULL
) WHERE copies > 1;

INSERT INTO plog_repeat
WITH identified AS (
    SELECT c.id, c.source_id, c.line, t.place,
           json_array(t.mine, c.xid, c.scn, c.op, c.attrs ->> 'object_id', c.attrs ->> 'redo', c.attrs ->> 'lob_offset',
                      coalesce(f.key_values, c.key_values), coalesce(f.old_values, c.old_values),
                      coalesce(f.new_values, c.new_values)) AS identity
    FROM plog_twin t CROSS JOIN raw_change c ON c.source_id = t.source_id LEFT JOIN change_fix f ON f.raw_id = c.id
    WHERE NOT EXISTS (SELECT 1 FROM shadow h
                      WHERE h.source_id = c.source_id AND c.line BETWEEN h.first_line AND h.last_line)
), numbered AS (
    SELECT *, row_number() OVER (PARTITION BY identity, place ORDER BY line) AS nth FROM identified
)
SELECT id AS raw_id, source_id
FROM (SELECT *, row_number() OVER (PARTITION BY identity, nth ORDER BY place) AS copy FROM numbered)
WHERE copy > 1;

INSERT INTO change_fix (raw_id, hidden) SELECT raw_id, 1 FROM plog_repeat WHERE true
ON CONFLICT (raw_id) DO UPDATE SET hidden = 1;

INSERT OR IGNORE INTO hidden_event
WITH numbered AS (
    SELECT e.id, t.place, json_array(t.mine, e.kind, e.xid, e.table_name, e.attrs ->> 'scn') AS identity,
           row_number() OVER (PARTITION BY t.place, e.kind, e.xid, e.table_name, e.attrs ->> 'scn'
                              ORDER BY e.line) AS nth
    FROM plog_twin t CROSS JOIN raw_event e ON e.source_id = t.source_id
    WHERE NOT EXISTS (SELECT 1 FROM shadow h
                      WHERE h.source_id = e.source_id AND e.line BETWEEN h.first_line AND h.last_line)
)
SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY identity, nth ORDER BY place) AS copy FROM numbered)
WHERE copy > 1;

DROP TABLE plog_twin;

-- A dump of a PLOG that is itself in the case adds nothing.
CREATE TABLE dumped_change AS
SELECT c.id, c.xid, CAST(c.position AS INTEGER) % 1000000000 AS lcr, c.op
FROM source s CROSS JOIN raw_change c ON c.source_id = s.id
WHERE s.format = 'plog_dump' AND c.xid IS NOT NULL AND EXISTS (SELECT 1 FROM plog_file);
CREATE INDEX dumped_change_by_id ON dumped_change (xid, lcr);

INSERT INTO change_fix (raw_id, hidden)
SELECT d.id, 1 FROM plog_file p
CROSS JOIN raw_change c ON c.source_id = p.source_id
CROSS JOIN dumped_change d ON d.xid = c.xid AND d.lcr = CAST(c.position AS INTEGER) % 1000000000 AND d.op = c.op
WHERE EXISTS (SELECT 1 FROM dumped_change)
ON CONFLICT (raw_id) DO UPDATE SET hidden = 1;

DROP TABLE dumped_change;
