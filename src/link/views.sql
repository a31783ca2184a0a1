-- The published views. They use only what every SQLite client has.
-- TIME_TEXT(us, digits) is expanded before SQLite sees it, into ISO 8601 with that many decimals.

-- sources is a view of: source_task source_zone
CREATE VIEW sources AS
SELECT s.file, s.format, s.status, s.lines, s.records, s.unparsed,
       TIME_TEXT(s.first_us, s.first_digits) AS first_time, TIME_TEXT(s.last_us, s.last_digits) AS last_time,
       z.utc_offset, s.sha256, s.reason, s.product,
       (SELECT task FROM source_task WHERE source_id = s.id ORDER BY from_line LIMIT 1) AS task,
       z.basis AS zone_basis, s.notes, s.side, s.host, s.is_log, s.is_binary, s.attrs, s.first_line, s.last_line,
       s.id AS source_id
FROM source s LEFT JOIN source_zone z ON z.source_id = s.id
ORDER BY s.file;

-- SQLite leaves out a LEFT JOIN whose columns a query does not use, and the wordings are the largest table.
-- events is a view of: event lane
CREATE VIEW events AS
SELECT s.file, e.line, TIME_TEXT(e.local_us, f.digits) AS time, TIME_TEXT(e.utc_us, f.digits) || 'Z' AS utc,
       s.product, l.task, e.kind, f.severity, e.table_name, w.xid, w.position, w.attrs, w.text,
       f.component, f.thread, f.code, (SELECT target_table FROM raw_subject WHERE id = e.subject) AS target_table,
       (SELECT table_id FROM raw_subject WHERE id = e.subject) AS table_id, f.recalled, s.format,
       e.seq, e.lane, e.local_us, e.utc_us, e.source_id
FROM event e
CROSS JOIN source s ON s.id = e.source_id
CROSS JOIN raw_form f ON f.id = e.form
CROSS JOIN lane l ON l.id = e.lane
LEFT JOIN raw_wording w ON w.id = e.wording;

-- spans is a view of: span span_kind event lane
CREATE VIEW spans AS
SELECT k.name AS kind, a.product, a.task, p.table_name,
       CAST(iif(p.key_ends_in_table, p.key || p.table_name, p.key) AS TEXT) AS key, a.file, a.line, a.time, a.utc,
       (SELECT file FROM source WHERE id = b.source_id) AS end_file, b.line AS end_line,
       TIME_TEXT(b.local_us, f.digits) AS end_time, TIME_TEXT(b.utc_us, f.digits) || 'Z' AS end_utc,
       p.ending, p.ending = 'open' AS ongoing, p.repeats,
       coalesce(b.utc_us - a.utc_us, b.local_us - a.local_us) / 1e6 AS seconds,
       a.attrs, (SELECT attrs FROM raw_wording WHERE id = b.wording) AS end_attrs, f.kind AS end_kind, a.text, a.thread,
       a.recalled, a.lane, p.seq, p.end_seq
FROM span p JOIN span_kind k ON k.id = p.kind_id
CROSS JOIN events a ON a.seq = p.seq
LEFT JOIN event_row b ON b.seq = p.end_seq
LEFT JOIN raw_form f ON f.id = b.form;

-- changes is a view of: source_order change_fix table_alias transaction_outcome zone_range shadow
CREATE VIEW changes AS
SELECT s.file, c.line, TIME_TEXT(c.local_us, c.digits) AS time, s.product, c.stage, c.op,
       coalesce(f.table_name, c.table_name,
                (SELECT min(source_name) FROM table_alias WHERE target_name = c.target_table HAVING count(*) = 1),
                c.target_table) AS table_name,
       c.xid, c.scn,
       coalesce(f.outcome, nullif(c.outcome, 'unknown'),
                (SELECT outcome FROM transaction_outcome t WHERE t.product = s.product AND t.xid = c.xid),
                'unknown') AS outcome,
       coalesce(f.key_values, c.key_values) AS key_values, coalesce(f.old_values, c.old_values) AS old_values,
       coalesce(f.new_values, c.new_values) AS new_values,
       coalesce(c.task, s.task) AS task, c.target_table, c.position, c.attrs, s.format, c.local_us,
       c.local_us - 60000000 * coalesce(c.offset_minutes,
           (SELECT offset_minutes FROM zone_range z
            WHERE z.source_id = c.source_id AND c.local_us >= z.from_us AND c.local_us < z.to_us
              AND c.line BETWEEN z.first_line AND z.last_line)) AS utc_us,
       c.source_id, c.id AS raw_id
FROM source_order o
CROSS JOIN source s ON s.id = o.source_id
CROSS JOIN raw_change c ON c.source_id = o.source_id
LEFT JOIN change_fix f ON f.raw_id = c.id
WHERE NOT coalesce(f.hidden, 0)
  AND c.line > coalesce((SELECT last_line FROM shadow h WHERE h.source_id = c.source_id AND h.first_line <= c.line
                         ORDER BY h.first_line DESC LIMIT 1), -1)
ORDER BY o.rank, c.line, c.id;

-- From files of configuration, and from log lines that the catalog gives the kind `setting`. Only those have a time.
-- settings is a view of: linked_setting event lane
CREATE VIEW settings AS
SELECT s.file, r.line, NULL AS time, s.product, coalesce(r.task, s.task) AS task, r.table_name, r.name, r.value,
       r.attrs, s.format, s.side, NULL AS seq, NULL AS lane, r.source_id
FROM raw_setting r JOIN source s ON s.id = r.source_id
UNION ALL
SELECT file, line, time, product, task, table_name, json_extract(attrs, '$.name'),
       CAST(json_extract(attrs, '$.value') AS TEXT), attrs, format, NULL, seq, lane, source_id
FROM events WHERE kind = 'setting'
UNION ALL
SELECT s.file, k.line, NULL, s.product, k.task, k.table_name, k.name, k.value, '{}', s.format, s.side, k.seq,
       (SELECT lane FROM event WHERE seq = k.seq), k.source_id
FROM linked_setting k JOIN source s ON s.id = k.source_id;

CREATE VIEW facts AS
SELECT id, kind, subject, value, attrs, stated_by, stated_at FROM fact WHERE NOT withdrawn;

-- Counts that a person stated, or that came in a file given to --source-count or --target-count.
CREATE VIEW stated_counts AS
SELECT substr(kind, 1, 6) AS side, subject AS table_name, CAST(value AS INTEGER) AS rows, NULL AS file, NULL AS line
FROM facts WHERE kind IN ('source_count', 'target_count')
UNION ALL
SELECT s.side, e.table_name, json_extract(e.attrs, '$.rows'), e.file, e.line
FROM events e JOIN source s ON s.id = e.source_id WHERE e.kind = 'table.counted' AND s.side IS NOT NULL;

CREATE VIEW problems AS
SELECT s.file, p.line, p.message, p.help, p.excerpt FROM raw_problem p JOIN source s ON s.id = p.source_id
ORDER BY s.file, p.line;

CREATE VIEW templates AS
SELECT t.shape, t.severity, t.component, t.count, s.file, t.first_line AS line, t.example
FROM template t JOIN source s ON s.id = t.source_id
ORDER BY t.count DESC, t.shape, s.file;

CREATE VIEW levels AS
SELECT s.file, c.component, c.severity, sum(c.records) AS records,
       TIME_TEXT(min(c.first_us), 0) AS first_time, TIME_TEXT(max(c.last_us), 0) AS last_time, c.source_id
FROM level_count c JOIN source s ON s.id = c.source_id
GROUP BY s.file, c.component, c.severity;

-- holes is a view of: hole lane
CREATE VIEW holes AS
SELECT l.product, l.task, h.file, h.line, h.time, h.end_file, h.end_line, h.end_time, h.reason, h.lane
FROM hole h JOIN lane l ON l.id = h.lane;

-- Internal. After a run that is `down_at_end`, the task was down until next_time, or for good if that is NULL.
-- task_runs is a view of: task_run lane
CREATE VIEW task_runs AS
SELECT l.product, l.task, r.*, row_number() OVER onward AS number, lead(r.time) OVER onward AS next_time,
       lead(r.lane) OVER onward IS NULL AS is_last
FROM task_run r JOIN lane l ON l.id = r.lane
WINDOW onward AS (PARTITION BY r.lane ORDER BY r.rowid);

-- The end is the attempt's last line, whether or not it finished.
-- loads is a view of: table_load event lane
CREATE VIEW loads AS
SELECT a.task, d.table_name, d.attempt, d.sent, d.received, d.skipped, d.transferred, d.segments, d.started, d.finished,
       EXISTS (SELECT 1 FROM table_load later
               WHERE later.lane = d.lane AND later.table_name = d.table_name AND later.attempt > d.attempt) AS superseded,
       d.mismatch, a.file, a.line, a.time, a.utc, b.file AS end_file, b.line AS end_line, b.time AS end_time,
       b.utc AS end_utc, d.across_cut, a.product, d.lane, d.seq, d.end_seq, d.sent_seq, d.received_seq, d.transferred_seq
FROM table_load d
CROSS JOIN events a ON a.seq = d.seq
CROSS JOIN events b ON b.seq = d.end_seq;

-- Internal. Each table's last attempt, found by its key without reading those before.
-- latest_load is a view of: table_load event_table
CREATE VIEW latest_load AS
SELECT d.* FROM event_table t CROSS JOIN table_load d ON d.lane = t.lane AND d.table_name = t.table_name
WHERE d.attempt = (SELECT max(attempt) FROM table_load WHERE lane = t.lane AND table_name = t.table_name)
ORDER BY d.lane, d.table_name;

CREATE VIEW counts_loads AS
WITH stated AS MATERIALIZED (
    SELECT side, lower(table_name) AS name, max(rows) AS rows FROM stated_counts GROUP BY 1, 2),
attempt AS (
    SELECT *, lower(table_name) AS name, lower(substr(table_name, instr(table_name, '.') + 1)) AS bare FROM loads)
SELECT task, table_name, attempt,
       iif(superseded, NULL, (SELECT rows FROM stated s WHERE side = 'source' AND s.name IN (a.name, a.bare))) AS source,
       sent, received, skipped, transferred,
       iif(superseded, NULL, (SELECT rows FROM stated s WHERE side = 'target' AND s.name IN (a.name, a.bare))) AS target,
       CASE WHEN superseded THEN 'reloaded since' WHEN NOT finished THEN 'unfinished'
            WHEN mismatch IS NOT NULL THEN 'counts disagree' END AS note
FROM attempt a ORDER BY task, table_name, attempt;

-- table_selection is a view of: exported_setting
CREATE VIEW table_selection AS
SELECT task, table_name AS pattern, name = 'table_included' AS includes, value = 'explicit' AS explicit, in_scope,
       file, line
FROM exported_setting WHERE name IN ('table_included', 'table_excluded');
