-- reads: events gg_run gg_configuration
-- writes: task_run

-- A healthy group can be silent for days, so one that vanished may have run long after its last message.
INSERT INTO task_run (lane, file, line, time, seq, utc_us, end_file, end_line, end_time, end_seq, end_utc_us, started,
                      ending, own_ending, down_at_end, called, role, captures)
SELECT a.lane, a.file, a.line, a.time, a.seq, a.utc_us, b.file, b.line, b.time, b.seq, b.utc_us, r.has_start,
       CASE r.ending WHEN 'stopped' THEN 'orderly' WHEN 'abended' THEN 'failed' WHEN 'forced' THEN 'killed'
                     WHEN 'vanished' THEN 'crashed' WHEN 'open' THEN 'ongoing' ELSE r.ending END,
       r.ending, r.ending NOT IN ('open', 'unknown', 'vanished'), coalesce('group ' || r.task, 'the group'), r.role,
       r.task IS NOT 'MGR' AND NOT coalesce(r.task IN (SELECT task FROM gg_configuration WHERE in_use AND role = 'load'), 0)
FROM gg_run r CROSS JOIN events a ON a.seq = r.seq CROSS JOIN events b ON b.seq = r.end_seq
ORDER BY r.id;
