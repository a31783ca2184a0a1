-- reads: events replicate_run lag_sample:read
-- writes: task_start cdc_only_start separate_load stream_position resume_positions positioned_start
-- cases: all

-- Where change capture began or resumed, for comparing with a separate load and with the previous stop.

CREATE TABLE task_start AS
SELECT lane, task, seq, file, line, time, local_us, utc_us, position,
       lower(attrs ->> 'scope') AS scope, attrs ->> 'mode' AS mode,
       row_number() OVER (PARTITION BY lane ORDER BY seq) AS run
FROM events WHERE kind = 'run.start' AND product = 'replicate';
CREATE INDEX task_start_by_line ON task_start (lane, file, line);

-- The earliest point that a CDC-only task's fresh starts read from, on its log's clock; NULL for an SCN or LSN.
-- A start from a timestamp that names no zone is `unzoned`: it may be in UTC.
CREATE TABLE cdc_only_start AS
WITH fresh AS (
    SELECT *, micros(regexp_capture(position, '(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)')) AS asked_us,
           position LIKE '%UTC%' OR position LIKE '%Z' AS in_utc
    FROM task_start
    WHERE scope = 'cdc only' AND mode = 'fresh start'
      AND lane IN (SELECT lane FROM task_start WHERE run = 1 AND scope = 'cdc only' AND mode = 'fresh start')
), placed AS (
    SELECT *, CASE WHEN position IS NULL THEN local_us WHEN in_utc THEN asked_us + local_us - utc_us ELSE asked_us END
              AS from_us
    FROM fresh
)
SELECT lane, task, file, line, from_us, from_us - local_us + utc_us AS from_utc_us,
       coalesce(NOT in_utc AND local_us IS NOT utc_us, 0) AS unzoned
FROM (SELECT *, row_number() OVER (PARTITION BY lane ORDER BY from_us NULLS FIRST) AS rank FROM placed)
WHERE rank = 1;

-- Each table's last load by a run that captures no changes.
CREATE TABLE separate_load AS
SELECT lane, task, table_name, file, line, time, local_us, utc_us, max(seq) AS seq
FROM (SELECT *, max(iif(kind = 'run.start', seq, NULL)) OVER (PARTITION BY lane ORDER BY seq) AS start_seq
      FROM events WHERE kind IN ('run.start', 'load.started', 'load.initializing') AND product = 'replicate'
        AND EXISTS (SELECT 1 FROM task_start WHERE scope IN ('full load only', 'full load')))
WHERE kind <> 'run.start' AND start_seq IN (SELECT seq FROM task_start WHERE scope IN ('full load only', 'full load'))
GROUP BY lane, table_name;

-- Stream positions as text that sorts, behind the name of their shape. Only positions of one shape can be compared.
CREATE TABLE stream_position AS
WITH placed AS (
    SELECT lane, seq, kind, file, line, time, position, attrs ->> 'source_id' AS source_id,
           lower(substr(position, instr(position, '|') + 1)) AS own, -- Log Stream puts its own position in front.
           sum(kind = 'run.start') OVER (PARTITION BY lane ORDER BY seq) AS run
    FROM events
    WHERE kind IN ('run.start', 'run.saved_state', 'run.resume_point', 'capture.positioned', 'capture.redo_fetch')
)
SELECT lane, seq, run, kind = 'run.saved_state' AS saved, file, line, time, position, source_id, CASE
    WHEN own REGEXP '^[0-9a-f]{8}\.[0-9a-f]{8}\.' THEN 'scn:' || substr(own, 1, 8) || substr(own, 10, 8)
    WHEN own REGEXP '^[0-9a-f]{64}$' THEN 'scn:' || substr(own, 1, 16)
    WHEN own REGEXP '^[0-9a-f]{44}$' THEN 'scn:0000' || substr(own, 1, 12)
    WHEN own REGEXP '^[0-9a-f]{8}:[0-9a-f]{8}:[0-9a-f]{4}' THEN 'lsn:' || replace(substr(own, 1, 22), ':', '')
    WHEN own REGEXP '^[0-9a-f]{20}(:|$)' THEN 'lsn:' || substr(own, 1, 20)
    WHEN own REGEXP '^[0-9a-f]{1,8}/[0-9a-f]{1,8}'
        THEN 'wal:' || substr('0000000' || regexp_capture(own, '^(\w+)'), -8)
                    || substr('0000000' || regexp_capture(own, '/(\w+)'), -8)
    WHEN own REGEXP '^[^:]+\.\d+:\d+'
        THEN printf('bin:%012d%020d', regexp_capture(own, '\.(\d+):'), regexp_capture(own, ':(\d+)'))
    END AS sorts
FROM placed WHERE kind <> 'run.start' AND position <> '';

-- Each resume, with the last position that the run before it saved and the earliest that it read from.
CREATE TABLE resume_positions AS
WITH saved AS MATERIALIZED (SELECT *, max(seq) FROM stream_position WHERE saved GROUP BY lane, run),
     resumed AS MATERIALIZED (SELECT *, min(sorts) FROM stream_position WHERE NOT saved AND sorts NOT NULL GROUP BY lane, run)
SELECT t.task, t.run, t.lane, s.seq AS saved_seq, r.seq AS resumed_seq, s.file, s.line, s.time, r.file AS end_file, r.line AS end_line, r.time AS end_time,
       s.position AS saved, r.position AS resumed, r.source_id > s.source_id AS ran_between,
       iif(substr(s.sorts, 1, 4) = substr(r.sorts, 1, 4), r.sorts > s.sorts, NULL) AS is_beyond
FROM task_start t
LEFT JOIN saved s ON s.lane = t.lane AND s.run = t.run - 1
LEFT JOIN resumed r ON r.lane = t.lane AND r.run = t.run
WHERE t.mode = 'resume';

-- Each start from a stated position, and whether it went `back` over changes already applied or `forward` past some.
-- A timestamp that names no zone may be in UTC, so it has two readings. Where they disagree, the direction is NULL.
-- A time before the stop is still `forward` if the task was further behind than that. It is `past_last_change` if only
-- the last change's timestamp says so, since the source may have been idle.
CREATE TABLE positioned_start AS
WITH asked AS MATERIALIZED (
    SELECT r.lane, r.number, r.seq, r.next_seq, micros(r.time) AS start_us, p.lane NOT NULL AS ran_before,
           micros(coalesce(p.end_time, r.time)) AS stop_us, p.seq AS earlier_seq, t.seq AS start_seq,
           micros(regexp_capture(r.position, '(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)')) AS asked_us,
           t.local_us - t.utc_us AS offset_us, r.position LIKE '%Z' OR e.text LIKE '%UTC%' AS in_utc,
           CASE WHEN r.position REGEXP '(?i)^(position:)?[0-9a-f]{8}:?[0-9a-f]{8}:?[0-9a-f]{4}$'
                    THEN 'lsn:' || replace(replace(lower(r.position), 'position:', ''), ':', '')
                WHEN r.position REGEXP '^(position:)?\d{1,18}$'
                    THEN printf('scn:%016x', replace(r.position, 'position:', '')) END AS sorts,
           s.sorts AS saved
    FROM runs r
    LEFT JOIN replicate_run p ON p.lane = r.lane AND p.number = r.number - 1
    LEFT JOIN task_start t ON t.lane = r.lane AND t.file = r.file AND t.line = r.line
    LEFT JOIN events e ON e.seq = t.seq
    LEFT JOIN (SELECT DISTINCT position, sorts FROM stream_position WHERE saved) s ON s.position = p.saved_position
    WHERE r.position NOT NULL AND NOT r.retry
), last_lag AS MATERIALIZED (
    SELECT a.lane, a.number, g.kind, g.write_lag_us, max(g.seq)
    FROM asked a CROSS JOIN lag_sample g ON g.lane = a.lane AND g.seq BETWEEN a.earlier_seq AND a.seq - 1
    CROSS JOIN events e ON e.seq = g.seq
    WHERE e.format = 'replicate_log' AND a.stop_us - e.local_us < 900e6
    GROUP BY a.lane, a.number, g.kind
), read AS (
    SELECT a.*, asked_us + coalesce(offset_us, 0) AS one_us, asked_us + iif(in_utc, coalesce(offset_us, 0), 0) AS other_us,
           stop_us - coalesce(saved.write_lag_us, measured.write_lag_us, 0) AS kept_us,
           stop_us - coalesce(measured.write_lag_us, 0) AS due_us
    FROM asked a
    LEFT JOIN last_lag saved ON saved.lane = a.lane AND saved.number = a.number AND saved.kind = 'position'
    LEFT JOIN last_lag measured ON measured.lane = a.lane AND measured.number = a.number AND measured.kind = 'latency'
)
SELECT lane, number, seq, next_seq, start_seq, start_us, min(one_us, other_us) AS from_us, ran_before,
       iif(max(one_us, other_us) <= start_us, max(one_us, other_us), min(one_us, other_us)) AS latest_from_us,
       offset_us NOT NULL OR asked_us IS NULL AS is_sure,
       CASE WHEN max(one_us, other_us) <= kept_us THEN 'back'
            WHEN min(one_us, other_us) > max(kept_us, due_us) THEN 'forward'
            WHEN min(one_us, other_us) > kept_us THEN 'past_last_change'
            WHEN substr(sorts, 1, 4) = substr(saved, 1, 4) THEN iif(sorts > saved, 'forward', 'back') END AS direction,
       min(one_us, other_us) < kept_us AS may_go_back
FROM read;
