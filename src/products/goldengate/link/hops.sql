-- reads: events gg_configuration gg_parameter gg_mapping gg_run
-- writes: hop hop_feed hop_table

-- The trails that each group reads and writes, by their two letters: a path is spelt in several ways.
CREATE TEMP TABLE gg_trail AS
WITH mention AS (
    SELECT c.task, 'write' AS access, regexp_capture(p.value, '^["'']?([^\s,"'']+)') AS path
    FROM gg_configuration c JOIN gg_parameter p ON p.configuration = c.id
    WHERE c.in_use AND p.name IN ('EXTTRAIL', 'RMTTRAIL')
    UNION
    SELECT task, iif(kind = 'trail.written', 'write', 'read'), attrs ->> 'trail' FROM events
    WHERE kind IN ('trail.written', 'trail.opened', 'trail.position', 'process.status') AND product = 'goldengate'
    UNION
    -- add replicat rord, exttrail ./dirdat/ro
    SELECT task, 'read', regexp_capture(text, '(?i)\bexttrail(?:source)?\s+["'']?([^\s,"'']+)') FROM events
    WHERE kind = 'command.issued' AND attrs ->> 'verb' IN ('add', 'alter'))
SELECT DISTINCT task, access, lower(regexp_capture(path, '(?:^|[/\\])([^/\\.]{1,2}?)(?:\d{6}|\d{9})?\.?$')) AS trail
FROM mention WHERE task IS NOT NULL AND trail IS NOT NULL;
CREATE INDEX temp.gg_trail_by_task ON gg_trail (task, access);

-- Without its parameters, a pump shows itself by reading a trail, and an initial load by how it was added.
INSERT INTO hop (product, task, role, fed_by, feeds, captures, loads, lists_tables)
WITH known AS (
    SELECT task, CASE WHEN task IN (SELECT task FROM events WHERE kind = 'command.issued'
                                    AND (attrs ->> 'sourceistable' OR attrs ->> 'specialrun')) THEN 'load'
                      WHEN role = 'extract' AND task IN (SELECT task FROM gg_trail WHERE access = 'read') THEN 'pump'
                      ELSE role END AS role
    FROM gg_groups WHERE task IS NOT NULL AND role IN ('extract', 'pump', 'replicat', 'load'))
SELECT 'goldengate', task,
       CASE role WHEN 'extract' THEN 'Extract' WHEN 'replicat' THEN 'Replicat' WHEN 'load' THEN 'initial load' ELSE role END,
       iif(role IN ('pump', 'replicat'), 'an Extract', NULL), iif(role IN ('extract', 'pump'), 'a Replicat', NULL),
       role <> 'load', role = 'load',
       coalesce((SELECT max(gap) IS NULL FROM gg_configuration c WHERE c.in_use AND c.task = known.task GROUP BY c.task), 0)
FROM known;

INSERT INTO hop_table
SELECT 'goldengate', c.task, c.id, m.table_name, m.target_table, NOT m.is_exclusion
FROM gg_configuration c JOIN gg_mapping m ON m.configuration = c.id
WHERE c.in_use AND c.task IS NOT NULL;

-- Each group's schemas. Lists of tables can be thousands long, so groups are matched by these.
CREATE TEMP TABLE gg_schema AS
SELECT DISTINCT task, coalesce(regexp_capture(table_name, '^(.*)\.'), '*') AS name
FROM hop_table WHERE product = 'goldengate' AND includes;
CREATE INDEX temp.gg_schema_by_task ON gg_schema (task);

-- The writer of a group's trail feeds it. Failing that, a group with the same schemas may. A Replicat reads from a
-- pump before an Extract. Both ends of a pump often give their trails one name, so the Extract's proves nothing beside
-- a pump whose own is unknown.
INSERT INTO hop_feed
WITH writer AS MATERIALIZED (SELECT * FROM hop WHERE product = 'goldengate' AND feeds IS NOT NULL),
pair AS (
    SELECT d.task, u.task AS upstream, u.role = 'pump' AS is_pump,
           EXISTS (SELECT 1 FROM gg_trail r JOIN gg_trail w ON w.trail = r.trail
                   WHERE r.task = d.task AND r.access = 'read' AND w.task = u.task AND w.access = 'write')
               AND NOT (d.role = 'Replicat' AND u.role = 'Extract'
                        AND EXISTS (SELECT 1 FROM hop WHERE product = 'goldengate' AND role = 'pump'
                                      AND task NOT IN (SELECT task FROM gg_trail WHERE access = 'write'))) AS is_stated,
           d.task IN (SELECT task FROM gg_trail WHERE access = 'read')
               AND u.task IN (SELECT task FROM gg_trail WHERE access = 'write') AS trails_are_known,
           NOT (d.lists_tables AND u.lists_tables)
               OR EXISTS (SELECT 1 FROM gg_schema a JOIN gg_schema b ON same_table(a.name, b.name)
                          WHERE a.task = d.task AND b.task = u.task) AS shares_schema
    FROM hop d CROSS JOIN writer u ON u.role <> 'pump' OR d.role <> 'pump'
    WHERE d.product = 'goldengate' AND d.fed_by IS NOT NULL
), ranked AS (
    SELECT *, rank() OVER (PARTITION BY task ORDER BY is_stated DESC, shares_schema DESC, trails_are_known, is_pump DESC)
              AS place
    FROM pair WHERE is_stated OR shares_schema)
SELECT 'goldengate', task, upstream, is_stated FROM ranked WHERE place = 1;

DROP TABLE gg_schema;
DROP TABLE gg_trail;
