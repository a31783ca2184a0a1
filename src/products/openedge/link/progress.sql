-- reads: sync_runs sync_queues cdc_policies
-- writes: sync_tables
-- cases: all

-- Every table that a sync log, a monitor or a policy names, with its last run and its queue.
CREATE TABLE sync_tables AS
WITH last_run AS MATERIALIZED (
    SELECT *, lower(table_name) AS name FROM sync_runs WHERE id IN (SELECT max(id) FROM sync_runs GROUP BY lower(table_name))
),
queue AS MATERIALIZED (SELECT *, lower(table_name) AS name FROM sync_queues),
policy AS MATERIALIZED (SELECT *, lower(table_name) AS name FROM cdc_policies),
named AS (
    SELECT name FROM last_run WHERE name IS NOT NULL UNION SELECT name FROM queue UNION SELECT name FROM policy
)
SELECT coalesce(r.table_name, q.table_name, p.table_name) AS table_name, r.task,
       r.ending, r.last_applied, r.is_exact, r.applied_until, r.end_file AS run_file, r.end_line AS run_line,
       q.first_queued, q.last_queued, q.queued, q.file AS queue_file, q.line AS queue_line,
       p.file AS policy_file, p.line AS policy_line,
       CASE WHEN r.ending IS NULL THEN q.queued
            WHEN q.last_queued IS NULL THEN q.queued
            WHEN r.is_exact OR r.last_applied >= q.last_queued
            THEN min(q.queued, max(0, q.last_queued - coalesce(r.last_applied, 0))) END AS waiting
FROM named n
LEFT JOIN last_run r ON r.name = n.name
LEFT JOIN queue q ON q.name = n.name
LEFT JOIN policy p ON p.name = n.name;

-- The figures behind "can we cut over?".
CREATE VIEW counts_openedge AS
SELECT t.table_name, t.last_queued, t.last_applied, t.waiting,
       CASE WHEN t.ending IS NOT NULL THEN coalesce(j.missing, 0) END AS missing,
       CASE WHEN t.ending IS NOT NULL THEN coalesce(j.unseen, 0) END AS unseen,
       CASE WHEN t.ending IS NULL AND t.queued = 0 THEN 'no changes queued'
            WHEN t.ending IS NULL THEN 'no sync log'
            WHEN t.waiting > 0 THEN 'behind'
            WHEN j.missing > 0 THEN 'sequences missing'
            WHEN t.queued IS NULL AND t.ending = 'drained' THEN 'drained when it stopped; no monitor'
            WHEN t.queued IS NULL THEN 'no monitor'
            WHEN t.waiting IS NULL THEN 'last applied not known'
            ELSE 'level with the monitor' END AS state
FROM sync_tables t
LEFT JOIN (SELECT lower(table_name) AS name,
                  sum(changes) FILTER (WHERE kind IN ('gap', 'skipped', 'maybe_skipped')) AS missing,
                  sum(changes) FILTER (WHERE kind = 'unseen') AS unseen
           FROM sync_jumps GROUP BY 1) j ON j.name = lower(t.table_name)
ORDER BY lower(t.table_name);
