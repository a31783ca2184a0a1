-- reads: source_task shadow
-- writes: hidden_event zone_hint

-- GoldenGate writes a message to ggserr.log, to the group's report and perhaps to a service log. It counts once, in the
-- file with the finest clock. Identical lines within one file are different threads', and all stay.
CREATE TEMP TABLE gg_log AS
SELECT s.id AS source_id, s.format = 'ggserr' AS is_error_log, s.first_us, s.last_us,
       (SELECT task FROM source_task WHERE source_id = s.id) AS task,
       -- The reports of a group's threads share its messages out, so together they are one copy.
       CASE s.format WHEN 'gg_report' THEN 1000000
                     ELSE row_number() OVER (ORDER BY s.format = 'gg_console', s.records DESC, s.file)
                          + 1000000 * (s.format = 'gg_console') END AS copy
FROM source s WHERE s.format IN ('ggserr', 'gg_report', 'gg_console') AND s.status IN ('read', 'partial');

CREATE TEMP TABLE gg_message AS
WITH beside AS (
    SELECT *, min(first_us) OVER before AS from_a, min(first_us) OVER after AS from_b,
           max(last_us) OVER before AS to_a, max(last_us) OVER after AS to_b
    FROM gg_log WINDOW before AS (ORDER BY copy GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
                       after AS (ORDER BY copy DESC GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))
SELECT r.id, l.source_id, l.copy, l.is_error_log, r.local_us / 1000000 AS second, r.offset_minutes,
       coalesce(r.task, l.task, '') || ' ' || r.code || ' ' ||
       substr(replace(substr(r.text, 1, instr(r.text || char(10), char(10)) - 1), ' ', ''), 1, 160) AS wording
FROM beside l CROSS JOIN raw_event r ON r.source_id = l.source_id
WHERE r.code IS NOT NULL AND coalesce(from_a, from_b) IS NOT NULL
  AND (r.local_us BETWEEN from_a - 15 * 3600000000 AND to_a + 15 * 3600000000
       OR r.local_us BETWEEN from_b - 15 * 3600000000 AND to_b + 15 * 3600000000)
  AND r.line > coalesce((SELECT last_line FROM shadow h WHERE h.source_id = r.source_id AND h.first_line <= r.line
                         ORDER BY h.first_line DESC LIMIT 1), -1);
CREATE INDEX temp.gg_message_by_wording ON gg_message (wording, second);

-- An error log may be kept in UTC beside a report in local time. The messages that the report has only once then
-- vote on the difference, and a majority of at least two carries it.
CREATE TEMP TABLE gg_shift AS
WITH single AS (
    SELECT source_id, wording, second, count(*) OVER (PARTITION BY source_id) AS voters
    FROM gg_message WHERE NOT is_error_log GROUP BY source_id, wording HAVING count(*) = 1),
vote AS (
    SELECT r.source_id, r.second - e.second AS seconds, count(DISTINCT r.wording) AS votes, r.voters
    FROM single r CROSS JOIN gg_message e
      ON e.wording = r.wording AND e.second BETWEEN r.second - 50400 AND r.second + 50400
    WHERE e.is_error_log AND e.offset_minutes = 0 AND (r.second - e.second) % 900 = 0
    GROUP BY r.source_id, r.second - e.second)
SELECT source_id, seconds
FROM (SELECT *, row_number() OVER (PARTITION BY source_id ORDER BY votes DESC, abs(seconds)) AS place FROM vote)
WHERE place = 1 AND seconds <> 0 AND votes >= 2 AND 2 * votes > voters;
UPDATE gg_message SET second = second - (SELECT seconds FROM gg_shift WHERE source_id = gg_message.source_id)
WHERE source_id IN (SELECT source_id FROM gg_shift);

CREATE TEMP TABLE gg_pair AS
SELECT * FROM (
    SELECT id, source_id, copy, second, first_value(copy) OVER alike AS kept_copy,
           first_value(offset_minutes) OVER alike AS offset_minutes
    FROM (SELECT *, row_number() OVER (PARTITION BY wording, second, copy ORDER BY id) AS nth FROM gg_message)
    WINDOW alike AS (PARTITION BY wording, second, nth ORDER BY copy))
WHERE copy <> kept_copy;
INSERT OR IGNORE INTO hidden_event SELECT id FROM gg_pair;

-- One hint a day for each offset is enough to follow summer time.
INSERT INTO zone_hint
SELECT p.source_id, (min(p.second) + coalesce(h.seconds, 0)) * 1000000, p.offset_minutes + coalesce(h.seconds, 0) / 60,
       'from the same messages in the error log'
FROM gg_pair p LEFT JOIN gg_shift h USING (source_id)
WHERE p.offset_minutes IS NOT NULL AND p.source_id IN (SELECT source_id FROM gg_log WHERE NOT is_error_log)
GROUP BY p.source_id, p.offset_minutes, p.second / 86400;

-- A group's other reports, and its discard files, keep the same clock: as that of a report that was paired, or else
-- as the error log's, where that is not UTC and has the group's messages in the file's own period.
CREATE TEMP TABLE gg_task_zone AS
SELECT t.task, z.local_us, z.offset_minutes FROM zone_hint z JOIN gg_log t USING (source_id)
UNION ALL
SELECT r.task, min(r.local_us), r.offset_minutes
FROM gg_log l CROSS JOIN raw_event r ON r.source_id = l.source_id
WHERE l.is_error_log AND r.offset_minutes <> 0
  AND EXISTS (SELECT 1 FROM source WHERE format IN ('gg_report', 'gg_discard'))
GROUP BY r.task, r.offset_minutes, r.local_us / 3600000000;
INSERT INTO zone_hint
SELECT s.id, min(z.local_us), z.offset_minutes, 'from the group''s messages in the error log'
FROM source s JOIN source_task t ON t.source_id = s.id
JOIN gg_task_zone z ON z.task = t.task AND z.local_us BETWEEN s.first_us - 3600000000 AND s.last_us + 3600000000
WHERE s.format IN ('gg_report', 'gg_discard') AND s.id NOT IN (SELECT source_id FROM zone_hint)
GROUP BY s.id, z.offset_minutes, z.local_us / 86400000000;

-- A command in a transcript has no time. Where the error log has it too, that copy stands.
INSERT OR IGNORE INTO hidden_event
SELECT r.id FROM source s CROSS JOIN raw_event r ON r.source_id = s.id
WHERE s.format = 'gg_console' AND r.kind = 'command.issued' AND r.local_us IS NULL
  AND r.attrs || coalesce(r.xid, '') IN (
      SELECT e.attrs || coalesce(e.xid, '') FROM gg_log l CROSS JOIN raw_event e ON e.source_id = l.source_id
      WHERE l.is_error_log AND e.kind = 'command.issued');

DROP TABLE gg_task_zone;
DROP TABLE gg_pair;
DROP TABLE gg_shift;
DROP TABLE gg_message;
DROP TABLE gg_log;
