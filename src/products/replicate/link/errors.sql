CREATE TABLE replicate_error_line (seq INTEGER PRIMARY KEY, lane INTEGER NOT NULL);

-- The events that may tell why something failed. `message` has its code back, for `diagnose`.
-- A `consequence` only passes a failure on. Warnings and pasted lines count only if `diagnose` knows them.
-- replicate_error_lines is a view of: replicate_error_line event lane
CREATE VIEW replicate_error_lines AS
SELECT events.*, text || coalesce(' [' || code || ']', '') AS message,
       kind IN ('error.unwinding', 'task.fatal_error', 'task.recoverable_error', 'task.last_error') AS is_consequence,
       severity IS NOT 'error' AND kind IN ('unknown.warning', 'message.bare') AS is_doubtful
FROM replicate_error_line CROSS JOIN events USING (seq, lane);
