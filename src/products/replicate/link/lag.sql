-- reads: events spans
-- writes: lag_sample:read task_pause

-- Target latency includes source latency. A reading of years is a clock that was never set.
INSERT INTO lag_sample (lane, seq, kind, read_lag_us, write_lag_us, side)
WITH reading AS MATERIALIZED (
    SELECT lane, seq, CAST(attrs ->> 'source_seconds' AS REAL) AS source, CAST(attrs ->> 'target_seconds' AS REAL) AS target
    FROM events WHERE kind = 'latency' AND product = 'replicate')
SELECT lane, seq, 'latency', round(source * 1e6), round(target * 1e6), iif(2 * source > target, 'source', 'target')
FROM reading WHERE max(source, target) < 1e8;

INSERT INTO lag_sample (lane, seq, kind, write_lag_us)
SELECT lane, seq, 'latency', 1000000 * (attrs ->> 'latency_seconds') FROM events
WHERE kind = 'task.timeslot' AND attrs ->> 'latency_seconds' BETWEEN 0 AND 1e8
  AND coalesce(attrs ->> 'status', '') NOT LIKE '%FULL%';

-- With no change pending, an old last change may only mean an idle source.
INSERT INTO lag_sample (lane, seq, kind, write_lag_us)
SELECT lane, seq, iif(attrs ->> 'pending' > 0, 'latency', 'position'), lag_us
FROM (SELECT *, local_us - micros(substr(attrs ->> 'applied_time', 1, 19)) AS lag_us FROM events WHERE kind = 'task.status')
WHERE lag_us BETWEEN 0 AND 1e14;

-- The saved state's timestamp is in UTC, and 0 until a change has been read.
INSERT INTO lag_sample (lane, seq, kind, read_lag_us, write_lag_us)
SELECT lane, seq, 'position', iif(kind = 'run.resume_point', max(lag_us, 0), NULL), max(lag_us, 0)
FROM (SELECT *, utc_us - (attrs ->> 'last_source_us') AS lag_us FROM events
      WHERE kind IN ('run.saved_state', 'run.resume_point'))
WHERE lag_us BETWEEN -60e6 AND 1e14;

-- Two tasks that read one database meet each redo log at the same point of its time. The first to get there dates it.
INSERT INTO lag_sample (lane, seq, kind, peer_seq)
WITH incarnation AS MATERIALIZED (
    SELECT lane, min(attrs ->> 'resetlogs_id') AS id FROM events WHERE kind = 'source.resetlogs'
    GROUP BY lane HAVING count(DISTINCT attrs ->> 'resetlogs_id') = 1),
opened AS (
    SELECT e.lane, e.seq, i.id, e.attrs ->> 'redo_thread' AS redo_thread, e.attrs ->> 'sequence' AS sequence,
           lag(e.attrs ->> 'sequence') OVER (PARTITION BY e.lane, e.attrs ->> 'redo_thread' ORDER BY e.seq) AS previous
    FROM incarnation i CROSS JOIN events e ON e.kind = 'source.redo_log' AND e.lane = i.lane
    WHERE i.id IN (SELECT id FROM incarnation GROUP BY id HAVING count(*) > 1))
SELECT lane, seq, 'progress', first_seq
FROM (SELECT *, first_value(seq) OVER log AS first_seq, first_value(lane) OVER log AS first_lane
      FROM opened WHERE sequence = previous + 1 WINDOW log AS (PARTITION BY id, redo_thread, sequence ORDER BY seq))
WHERE lane <> first_lane;

INSERT INTO task_pause
SELECT lane, seq, end_seq, key FROM spans WHERE kind = 'endpoint.detached' AND key IN ('source', 'target');
