-- reads: events event_tally
-- writes: replicate_error_line

INSERT INTO replicate_error_line
SELECT e.seq, e.lane FROM event_tally t CROSS JOIN events e ON e.kind = t.kind AND e.lane = t.lane AND e.severity IS t.severity
WHERE (t.severity = 'error' OR t.kind GLOB 'error.*'
       OR t.kind IN ('task.fatal_error', 'task.recoverable_error', 'task.last_error', 'source.log_missing',
                     'unknown.warning', 'message.bare'))
  AND e.format IN ('replicate_log', 'replicate_task');
