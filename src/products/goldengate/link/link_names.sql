-- reads: source_task gg_mapping
-- writes: table_alias:mapped event_fix

-- Links each target's name to its source's, and completes the names of tables and groups that a line gives in part.
CREATE TEMP TABLE gg_name AS
SELECT DISTINCT r.table_name, r.target_table
FROM source s CROSS JOIN raw_event r ON r.source_id = s.id
WHERE s.product = 'goldengate' AND r.target_table IS NOT NULL;

CREATE TEMP TABLE gg_link AS
SELECT target_table, table_name, upper(regexp_capture(target_table, '([^.]*)$')) AS last_part
FROM (SELECT target_table, table_name FROM gg_name WHERE table_name IS NOT NULL
      UNION ALL
      -- What the messages print outranks how a parameter spells it.
      SELECT DISTINCT target_table, table_name FROM gg_mapping
      WHERE target_table NOT GLOB '*[*?]*' AND table_name NOT GLOB '*[*?]*'
        AND upper(target_table) NOT IN (SELECT upper(target_table) FROM gg_name WHERE table_name IS NOT NULL));
CREATE INDEX temp.gg_link_by_part ON gg_link (last_part);
INSERT OR IGNORE INTO table_alias SELECT target_table, table_name FROM gg_link;

-- PDB2.DW.ORDERS is DW.ORDERS in an ORA message.
INSERT OR IGNORE INTO table_alias
SELECT n.target_table, l.table_name
FROM gg_name n CROSS JOIN gg_link l ON l.last_part = upper(regexp_capture(n.target_table, '([^.]*)$'))
WHERE n.table_name IS NULL AND same_table(n.target_table, l.target_table)
  AND n.target_table COLLATE NOCASE NOT IN (SELECT target_table FROM gg_link);

-- MAP shop.*, TARGET dw.* keeps the table's own name.
INSERT OR IGNORE INTO table_alias
WITH unlinked AS MATERIALIZED (
    SELECT DISTINCT target_table FROM gg_name WHERE target_table COLLATE NOCASE NOT IN (SELECT target_name FROM table_alias)),
wildcard AS MATERIALIZED (
    SELECT DISTINCT table_name, target_table FROM gg_mapping
    WHERE table_name REGEXP '^[^*?]+\.[^.]*\*[^.]*$'
      AND regexp_capture(table_name, '([^.]*)$') = regexp_capture(target_table, '([^.]*)$'))
SELECT n.target_table, regexp_capture(m.table_name, '^(.*\.)') || regexp_capture(n.target_table, '([^.]*)$')
FROM unlinked n CROSS JOIN wildcard m ON same_table(m.target_table, n.target_table);

-- "No unique key" may name a bare table. The key that is announced next has its whole name.
INSERT OR REPLACE INTO event_fix (raw_id, table_name)
SELECT id, coalesce(next_table, (SELECT min(source_name) FROM table_alias WHERE target_name = next_target), next_target)
FROM (SELECT r.id, r.kind, r.table_name, lead(r.table_name) OVER run AS next_table,
             lead(r.target_table) OVER run AS next_target
      FROM source s CROSS JOIN raw_event r ON r.source_id = s.id
      WHERE s.product = 'goldengate' AND r.kind IN ('table.no_key', 'table.key_used')
      WINDOW run AS (PARTITION BY r.source_id, r.task ORDER BY r.line))
WHERE kind = 'table.no_key' AND same_table(table_name, coalesce(next_table, next_target));

-- Container output names no parameter file, so only a start or a stop says whose it is. If they all name one group,
-- the other lines are its too.
WITH named AS MATERIALIZED (
    SELECT r.id, r.source_id, r.attrs ->> 'group' AS task
    FROM source s CROSS JOIN raw_event r ON r.source_id = s.id
    WHERE s.format = 'ggserr' AND r.kind IN ('process.starting', 'process.started', 'process.stopped')
      AND r.task IS NULL AND r.attrs ->> 'group' IS NOT NULL)
INSERT INTO event_fix (raw_id, task)
SELECT id, task FROM named
UNION
SELECT r.id, o.task
FROM (SELECT source_id, task FROM named GROUP BY source_id HAVING count(DISTINCT task) = 1) o
CROSS JOIN raw_event r ON r.source_id = o.source_id WHERE r.task IS NULL AND r.component IS NULL
ON CONFLICT DO UPDATE SET task = excluded.task;

-- In a checkpoint table RORD003 is a thread of RORD: if RORD is there or is a known group, or else if the rows are
-- numbered from 001 without a gap and none is a known group.
WITH row AS MATERIALIZED (
    SELECT r.id, r.source_id, r.task AS name, substr(r.task, 1, length(r.task) - 3) AS base
    FROM source s CROSS JOIN raw_event r ON r.source_id = s.id
    WHERE s.product = 'goldengate' AND r.kind = 'checkpoint.row'),
known AS (
    SELECT task FROM source_task
    UNION SELECT r.task FROM source s CROSS JOIN raw_setting r ON r.source_id = s.id
    WHERE s.product = 'goldengate' AND r.task IS NOT NULL),
numbered AS (SELECT * FROM row WHERE name GLOB '?*[0-9][0-9][0-9]' AND name NOT IN known)
INSERT OR REPLACE INTO event_fix (raw_id, task)
SELECT id, base FROM numbered
WHERE base IN (SELECT name FROM row UNION SELECT task FROM known
               UNION SELECT base FROM numbered GROUP BY base
               HAVING count(DISTINCT name) > 1 AND count(DISTINCT name) = CAST(max(substr(name, -3)) AS INTEGER));

DROP TABLE gg_link;
DROP TABLE gg_name;
