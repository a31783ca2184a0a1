-- writes: gg_thread_file source_task:named

-- Gives each report and discard file its group, and notes those that belong to one thread.
CREATE TEMP TABLE gg_known AS
SELECT task FROM source WHERE product = 'goldengate' AND task IS NOT NULL AND format <> 'gg_discard'
UNION SELECT r.task FROM source s CROSS JOIN raw_setting r ON r.source_id = s.id
WHERE s.product = 'goldengate' AND r.task IS NOT NULL;
CREATE INDEX temp.gg_known_by_task ON gg_known (task);

CREATE TEMP TABLE gg_named_file AS
SELECT id AS source_id, task, upper(regexp_capture(file, '([^/\\.]*)(?:\.[^/\\]*)?$')) AS stem
FROM source WHERE format IN ('gg_report', 'gg_discard') AND status IN ('read', 'partial');

-- RORD003 is a thread of RORD, unless it is known as a group. A report that has aged gains one more digit.
INSERT OR IGNORE INTO gg_thread_file
SELECT f.source_id, substr(n.name, 1, length(k.task) + 3)
FROM gg_named_file f
JOIN (SELECT source_id, task AS name FROM gg_named_file WHERE task NOT IN gg_known
      UNION ALL SELECT source_id, stem FROM gg_named_file) n USING (source_id)
CROSS JOIN gg_known k ON k.task IN (substr(n.name, 1, length(n.name) - 3), substr(n.name, 1, length(n.name) - 4))
               AND substr(n.name, length(k.task) + 1) REGEXP '^[0-9AM]\d\d\d?$'
WHERE coalesce(f.task, k.task) IN (k.task, substr(n.name, 1, length(k.task) + 3))
  AND substr(n.name, 1, length(k.task) + 3) NOT IN gg_known
ORDER BY k.task;
INSERT OR REPLACE INTO source_task SELECT source_id, 0, substr(thread, 1, length(thread) - 3) FROM gg_thread_file;

-- A piece with no banner joins the one group that has the same message, or the same trail position, in that second.
CREATE TEMP TABLE gg_unnamed_event AS
SELECT DISTINCT f.source_id, r.local_us / 1000000 AS second, r.code,
       replace(coalesce(r.attrs ->> 'begin_rba', r.attrs ->> 'rba'), ',', '') AS rba,
       coalesce(r.target_table, r.table_name) AS table_name
FROM gg_named_file f CROSS JOIN raw_event r ON r.source_id = f.source_id
WHERE f.source_id NOT IN (SELECT source_id FROM source_task) AND r.local_us IS NOT NULL;
CREATE INDEX temp.gg_unnamed_event_by_second ON gg_unnamed_event (second);

INSERT INTO source_task
SELECT u.source_id, 0, min(coalesce(r.task, t.task))
FROM source s
CROSS JOIN raw_event r ON r.source_id = s.id
CROSS JOIN gg_unnamed_event u ON u.second = r.local_us / 1000000
LEFT JOIN source_task t ON t.source_id = s.id
WHERE s.product = 'goldengate' AND EXISTS (SELECT 1 FROM gg_unnamed_event) AND coalesce(r.task, t.task) IS NOT NULL
  AND (u.rba = replace(coalesce(r.attrs ->> 'begin_rba', r.attrs ->> 'rba'), ',', '')
       OR (u.table_name = coalesce(r.target_table, r.table_name) AND coalesce(u.code = r.code, 1)))
GROUP BY u.source_id HAVING count(DISTINCT coalesce(r.task, t.task)) = 1;

-- Failing that, its name may be a known group's.
INSERT OR IGNORE INTO source_task
SELECT f.source_id, 0, k.task FROM gg_named_file f
CROSS JOIN gg_known k ON k.task IN (f.stem, iif(f.stem GLOB '*[0-9]', substr(f.stem, 1, length(f.stem) - 1), NULL))
ORDER BY length(k.task) DESC;

DROP TABLE gg_unnamed_event;
DROP TABLE gg_named_file;
DROP TABLE gg_known;
