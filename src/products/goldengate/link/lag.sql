-- reads: events gg_move gg_run gg_configuration
-- writes: lag_sample

CREATE TEMP TABLE gg_role AS SELECT task, role FROM gg_groups;
CREATE INDEX temp.gg_role_by_task ON gg_role (task);

-- A group's lag is as of its last checkpoint, which a group that is down or hung wrote long ago.
INSERT INTO lag_sample (lane, seq, kind, read_lag_us, write_lag_us, age_us, own_us, side)
SELECT lane, seq, 'latency', 1000000 * seconds, 1000000 * seconds, 1000000 * coalesce(age, 0),
       -- INFO has no time of its own, but gives the commit time of the record at the checkpoint.
       checkpoint_us + 1000000 * (seconds + coalesce(age, 0)),
       (SELECT iif(role = 'replicat', 'target', 'source') FROM gg_role r WHERE r.task = reading.task)
FROM (SELECT lane, seq, task, micros(attrs ->> 'checkpoint_time') AS checkpoint_us,
             iif(attrs ->> 'at_eof', 0, coalesce(attrs ->> 'lag_seconds',
                 3600 * (attrs ->> 'hours') + 60 * (attrs ->> 'minutes') + (attrs ->> 'seconds'))) AS seconds,
             coalesce(attrs ->> 'checkpoint_age_seconds',
                      3600 * regexp_capture(attrs ->> 'checkpoint_age', '^(\d{1,6}):\d\d:\d\d')
                      + 60 * substr(attrs ->> 'checkpoint_age', -5, 2) + substr(attrs ->> 'checkpoint_age', -2)) AS age
      FROM events WHERE kind IN ('lag.warned', 'lag.measured', 'process.status') AND product = 'goldengate') reading
WHERE seconds BETWEEN 0 AND 1e8;

-- A row of the checkpoint table was written at LAST_UPDATE_TS, for a commit at AUDIT_TS.
INSERT INTO lag_sample (lane, seq, kind, read_lag_us, write_lag_us, own_us)
SELECT lane, seq, 'position', lag_us, lag_us, updated_us
FROM (SELECT lane, seq, attrs ->> 'updated_us' AS updated_us,
             (attrs ->> 'updated_us') - micros(substr(attrs ->> 'audit_ts', 1, 19)) AS lag_us
      FROM events WHERE kind = 'checkpoint.row')
WHERE lag_us BETWEEN 0 AND 1e14;

-- A trail file's name is two characters and its number.
CREATE TEMP TABLE gg_trail_event AS
SELECT *, lag(seqno) OVER (PARTITION BY lane, kind, prefix ORDER BY seq) AS previous
FROM (SELECT lane, seq, kind, local_us, utc_us, substr(name, 1, 2) AS prefix, CAST(substr(name, 3) AS INTEGER) AS seqno,
             (SELECT role FROM gg_role r WHERE r.task = named.task) AS role
      FROM (SELECT *, regexp_capture(attrs ->> 'trail', '(?:^|[/\\])([^/\\]{2}\d{6,9})\.?$') AS name FROM events
            WHERE kind IN ('trail.opened', 'trail.written') AND product = 'goldengate') named
      WHERE name NOT NULL);
CREATE INDEX temp.gg_trail_event_by_file ON gg_trail_event (lane, kind, prefix, seqno);

-- Who writes what each group reads. A pump's two trails often share a name, and a Replicat then reads the pump's.
CREATE TEMP TABLE gg_trail_writer AS
WITH used AS MATERIALIZED (SELECT DISTINCT lane, kind, prefix, role FROM gg_trail_event),
written AS MATERIALIZED (
    SELECT prefix, role IS 'pump' AS is_pump, min(lane) AS one, max(lane) AS other, count(DISTINCT lane) AS writers
    FROM used WHERE kind = 'trail.written' GROUP BY 1, 2)
SELECT r.lane, r.prefix, iif(w.one = r.lane, w.other, w.one) AS writer, 0 AS names_old_file
FROM used r JOIN written w ON w.prefix = r.prefix
WHERE r.kind = 'trail.opened' AND w.writers - (r.lane IN (w.one, w.other)) = 1
  AND w.is_pump = (r.role IS 'replicat' AND r.prefix IN (SELECT prefix FROM used WHERE role = 'pump'));

-- A rollover is taken to name the new file, unless a reader had that file open before it.
UPDATE gg_trail_writer AS t SET names_old_file = EXISTS (
    SELECT 1 FROM gg_trail_event r
    CROSS JOIN gg_trail_event w ON w.lane = t.writer AND w.kind = 'trail.written' AND w.prefix = r.prefix AND w.seqno = r.seqno
    WHERE r.lane = t.lane AND r.kind = 'trail.opened' AND r.prefix = t.prefix
      AND coalesce(w.utc_us - r.utc_us, w.local_us - r.local_us) > 30e6);

-- The rollover at which each file began. A number that was used twice dates nothing.
CREATE TEMP TABLE gg_trail_start AS
SELECT t.lane, t.prefix, w.seqno + t.names_old_file AS seqno, min(w.seq) AS seq
FROM gg_trail_writer t CROSS JOIN gg_trail_event w ON w.lane = t.writer AND w.kind = 'trail.written' AND w.prefix = t.prefix
GROUP BY 1, 2, 3 HAVING max(w.local_us) - min(w.local_us) < 5e6;
CREATE INDEX temp.gg_trail_start_by_file ON gg_trail_start (lane, seqno);

-- Only a switch from the file before is at a file's start: a new process opens the file of its checkpoint.
INSERT INTO lag_sample (lane, seq, kind, peer_seq)
SELECT r.lane, r.seq, 'progress', s.seq
FROM gg_trail_event r CROSS JOIN gg_trail_start s ON s.lane = r.lane AND s.prefix = r.prefix AND s.seqno = r.seqno
WHERE r.kind = 'trail.opened' AND r.seqno = r.previous + 1;

INSERT INTO lag_sample (lane, seq, kind, read_lag_us, write_lag_us, peer_seq)
SELECT e.lane, e.seq, 'jump', max(e.local_us - m.begin_us, 0), max(e.local_us - m.begin_us, 0),
       (SELECT min(s.seq) FROM gg_trail_start s WHERE s.lane = e.lane AND s.seqno = m.new_file HAVING count(*) = 1)
FROM gg_move m CROSS JOIN events e ON e.seq = m.end_seq
WHERE m.kind = 'alter' AND m.variant NOT IN ('not_started', 'after_rollover')
   OR m.kind = 'start' AND m.variant = 'csn_later';

DROP TABLE gg_role;
DROP TABLE gg_trail_event;
DROP TABLE gg_trail_writer;
DROP TABLE gg_trail_start;
