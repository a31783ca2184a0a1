-- reads: lane lane_source:listed gg_thread_file
-- writes: lane_source:discards hole

-- A discard file that is quiet says nothing of starts and stops, so it widens no other log's coverage.
UPDATE lane_source SET covers = 0
WHERE source_id IN (SELECT id FROM source WHERE format = 'gg_discard')
  AND lane IN (SELECT lane FROM lane_source JOIN source s ON s.id = source_id
               WHERE s.format IN ('ggserr', 'gg_report'));

-- Between two of a group's logs. Error logs have a hole where a rolled file's number is missing, or where the gap is
-- longer than an hour and than any silence inside them. Reports have one where a generation is missing.
CREATE TEMP TABLE gg_dated_log AS
SELECT l.lane, s.file, s.format, s.first_us, s.last_us, s.first_line, s.last_line, s.first_digits, s.last_digits,
       row_number() OVER (ORDER BY s.last_us DESC, s.file, l.lane) AS place,
       CASE s.format
           WHEN 'ggserr' THEN CASE WHEN s.file LIKE '%.log' THEN 0
                                   ELSE CAST(regexp_capture(s.file, '\.log\.(\d{1,3})(?:\.gz)?$') AS INTEGER) END
           ELSE CASE regexp_capture(upper(s.file), '([^/\\]*)\.RPT$')
                    WHEN n.task THEN -1
                    WHEN n.task || substr(s.file, -5, 1) THEN CAST(substr(s.file, -5, 1) AS INTEGER) END
       END AS age,
       coalesce((SELECT max(value) FROM clock_mark WHERE source_id = s.id AND kind = 'silence'), 0) AS silence
FROM lane n JOIN lane_source l ON l.lane = n.id JOIN source s ON s.id = l.source_id
WHERE n.product = 'goldengate' AND s.format IN ('ggserr', 'gg_report') AND s.first_us IS NOT NULL
  AND s.id NOT IN (SELECT source_id FROM gg_thread_file);
CREATE INDEX temp.gg_dated_log_by_place ON gg_dated_log (place);

WITH gap AS (
    SELECT b.*, min(place) OVER (PARTITION BY lane ORDER BY first_us GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
                AS earlier
    FROM gg_dated_log b)
INSERT INTO hole
SELECT b.lane, a.file, a.last_line, TIME_TEXT(a.last_us, a.last_digits),
       b.file, b.first_line, TIME_TEXT(b.first_us, b.first_digits),
       CASE WHEN a.format = 'gg_report' AND b.format = 'gg_report' THEN 'a report between these two is missing'
            ELSE 'no log covers the time between these two' END
FROM gap b CROSS JOIN gg_dated_log a ON a.place = b.earlier
WHERE a.last_us < b.first_us
  AND CASE WHEN a.format = b.format AND a.age <> b.age THEN a.age - b.age > 1
           WHEN a.format = 'gg_report' AND b.format = 'gg_report' THEN 0
           ELSE b.first_us - a.last_us > max(3600000000, a.silence, b.silence) END;
DROP TABLE gg_dated_log;
