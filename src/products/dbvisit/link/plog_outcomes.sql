-- reads: plog_file change_fix:repeats hidden_event:repeats
-- writes: transaction_outcome change_fix:outcomes hidden_event:transactions

-- A transaction with changes leaves an end, or else an `open` event, in each file that has them.
-- An id means one transaction only within one MINE, and in a load file only within that load.
CREATE TABLE plog_transaction (
    xid TEXT NOT NULL, scope TEXT NOT NULL, outcome TEXT NOT NULL, changes INTEGER NOT NULL, PRIMARY KEY (xid, scope)
) WITHOUT ROWID;
INSERT INTO plog_transaction
SELECT e.xid, iif(p.is_load, p.twin, p.mine),
       coalesce(max(substr(nullif(e.kind, 'transaction.open'), length('transaction.') + 1)), 'unknown'),
       sum(e.attrs ->> 'changes')
FROM plog_file p CROSS JOIN raw_event e ON e.source_id = p.source_id
WHERE e.kind IN ('transaction.committed', 'transaction.rolled_back', 'transaction.open')
GROUP BY 1, 2;

INSERT OR REPLACE INTO transaction_outcome
SELECT 'dbvisit', xid, min(outcome) FROM plog_transaction WHERE changes > 0
GROUP BY xid HAVING min(outcome) = max(outcome) AND min(outcome) <> 'unknown';

-- Where one id ended in different ways, each change is settled by itself.
CREATE TABLE reused_xid AS
SELECT xid FROM plog_transaction WHERE changes > 0 GROUP BY xid HAVING min(outcome) <> max(outcome);
INSERT INTO change_fix (raw_id, outcome)
SELECT c.id, t.outcome FROM plog_file p
CROSS JOIN raw_change c ON c.source_id = p.source_id
CROSS JOIN plog_transaction t ON t.xid = c.xid AND t.scope = iif(p.is_load, p.twin, p.mine)
WHERE c.xid IN reused_xid LIMIT iif(EXISTS (SELECT 1 FROM reused_xid), -1, 0)
ON CONFLICT (raw_id) DO UPDATE SET outcome = excluded.outcome;
DROP TABLE reused_xid;

-- A rollback to a savepoint undoes the transaction's earlier changes whose id is at or above the savepoint's.
-- Reading backwards, that is each change at or above the lowest savepoint so far.
CREATE TABLE plog_savepoint AS
SELECT p.mine, e.xid, p.place, e.line, e.attrs ->> 'savepoint' AS savepoint
FROM plog_file p CROSS JOIN raw_event e ON e.source_id = p.source_id
WHERE e.kind = 'transaction.partly_rolled_back' AND e.id NOT IN hidden_event;
INSERT INTO change_fix (raw_id, outcome)
WITH steps AS (
    SELECT mine, xid, place, line, savepoint, NULL AS raw_id, NULL AS change_id FROM plog_savepoint
    UNION ALL
    SELECT p.mine, c.xid, p.place, c.line, NULL, c.id, CAST(c.position AS INTEGER)
    FROM plog_file p CROSS JOIN raw_change c ON c.source_id = p.source_id
    WHERE c.xid IN (SELECT xid FROM plog_savepoint)
    LIMIT iif(EXISTS (SELECT 1 FROM plog_savepoint), -1, 0)
)
SELECT raw_id, 'rolled_back'
FROM (SELECT raw_id, change_id, min(savepoint) OVER (PARTITION BY mine, xid ORDER BY place DESC, line DESC) AS lowest
      FROM steps)
WHERE change_id >= lowest
ON CONFLICT (raw_id) DO UPDATE SET outcome = excluded.outcome;
DROP TABLE plog_savepoint;

-- A transaction with no change in any file makes no event, and one that ended later was not left open.
INSERT OR IGNORE INTO hidden_event
SELECT e.id FROM plog_file p
CROSS JOIN raw_event e ON e.source_id = p.source_id
LEFT JOIN plog_transaction t ON t.xid = e.xid AND t.scope = iif(p.is_load, p.twin, p.mine)
WHERE e.kind GLOB 'transaction.*'
  AND (coalesce(t.changes, 0) = 0 OR (e.kind = 'transaction.open' AND t.outcome <> 'unknown'));
DROP TABLE plog_transaction;
