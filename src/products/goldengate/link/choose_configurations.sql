-- reads: gg_configuration gg_parameter gg_thread_file gg_run gg_launch
-- writes: gg_configuration:chosen

-- Settles which list of parameters speaks for each group and period. A run's echo outranks today's file.
UPDATE gg_configuration
SET run = (SELECT run FROM gg_launch l WHERE l.source_id = gg_configuration.source_id AND l.line < gg_configuration.line
           ORDER BY l.line DESC)
WHERE origin = 'echo';

UPDATE gg_configuration SET in_use = 1
WHERE id IN (SELECT id FROM (SELECT id, row_number() OVER (
                                 PARTITION BY task, run
                                 ORDER BY source_id IN (SELECT source_id FROM gg_thread_file),
                                          gap IS NOT NULL, file) AS place
                             FROM gg_configuration WHERE origin = 'echo')
             WHERE place = 1);
UPDATE gg_configuration SET in_use = 0
WHERE run IS NULL AND task IN (SELECT task FROM gg_configuration WHERE run IS NOT NULL);

-- A run also applies the backlog, so its parameters concern rows that changed since the run before it ended.
UPDATE gg_configuration
SET (from_seq, to_seq) = (SELECT coalesce((SELECT end_seq FROM gg_run p WHERE p.task IS r.task AND p.seq < r.seq
                                           ORDER BY p.seq DESC), r.seq), r.next_seq
                          FROM gg_run r WHERE r.id = gg_configuration.run)
WHERE in_use AND run IS NOT NULL;

-- The file speaks for a group that has no whole echo, and for the runs after the last one. GROUP.prm beats its backups.
WITH best AS (
    SELECT id, task, row_number() OVER (
               PARTITION BY coalesce(task, id)
               ORDER BY upper(regexp_capture(file, '([^/\\]*)$')) IS NOT task || '.PRM', file, line DESC) AS place
    FROM gg_configuration WHERE origin = 'file'),
last_echo AS (
    SELECT task, to_seq, gap, from_seq, max(coalesce(run, 0)) FROM gg_configuration WHERE in_use GROUP BY task)
UPDATE gg_configuration SET in_use = 1, from_seq = chosen.from_seq
FROM (SELECT b.id, coalesce(e.to_seq, e.from_seq) AS from_seq FROM best b LEFT JOIN last_echo e ON e.task = b.task
      WHERE b.place = 1 AND (e.task IS NULL OR e.to_seq IS NOT NULL OR e.gap LIKE '%cut short')) AS chosen
WHERE gg_configuration.id = chosen.id;

-- An Extract that writes a remote trail is a pump only if something else could be capturing.
UPDATE gg_configuration SET role = 'extract'
WHERE role = 'pump' AND id NOT IN (SELECT configuration FROM gg_parameter WHERE name = 'PASSTHRU')
  AND NOT EXISTS (SELECT 1 FROM gg_configuration WHERE role = 'extract');
