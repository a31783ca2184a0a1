-- reads: events change_fix:lobs
-- writes: conflict conflict_mention change_fix:conflicts

-- Every line about a conflict: a report, a retry, a status that waits on it, a resolution, a table's counter.
CREATE TABLE conflict_mention AS
WITH said AS (
    SELECT seq, source_id, file, line, time, task, kind, table_name, xid, position AS conflict_id,
           attrs ->> 'digest' AS digest, attrs ->> 'op' AS op, attrs ->> 'repeats' AS repeats,
           attrs ->> 'last_at' AS last_at,
           iif(kind = 'conflict.raised', attrs ->> 'scn', NULL) AS scn,
           iif(kind = 'conflict.raised', code, attrs ->> 'oracle_error') AS error_code,
           upper(nullif(attrs ->> 'handler', 'OK')) AS handler,
           coalesce(attrs ->> 'category',
                    CASE WHEN attrs ->> 'affected' = 0 THEN 'no_data' WHEN attrs ->> 'affected' > 1 THEN 'too_many'
                         WHEN attrs ->> 'oracle_error' IS NOT NULL THEN 'error' END) AS category,
           attrs ->> 'conflicts' AS counted, attrs ->> 'applied' < attrs ->> 'mined' AS is_behind
    FROM events
    WHERE kind IN ('conflict.raised', 'conflict.resolved', 'process.status', 'table.progress') AND product = 'dbvisit'
      AND (kind GLOB 'conflict.*' OR position IS NOT NULL OR attrs ->> 'conflicts' > 0)
), identified AS (
    SELECT *, coalesce(conflict_id,
                       iif(digest IS NULL, NULL,
                           coalesce(max(conflict_id) OVER (PARTITION BY digest, xid),
                                    iif(xid IS NULL, max(conflict_id) OVER (PARTITION BY digest), NULL),
                                    json_array('statement', digest, xid))),
                       iif(handler IN ('RETRY', 'PAUSE') AND last_at IS NOT NULL,
                           max(conflict_id) OVER (PARTITION BY source_id, last_at), NULL),
                       iif(kind = 'table.progress', 'counter ' || table_name, NULL)) AS identity
    FROM said
)
SELECT *, max(iif(identity IS NULL, NULL, seq)) OVER (PARTITION BY source_id ORDER BY seq) AS named_at FROM identified;
CREATE UNIQUE INDEX conflict_mention_by_seq ON conflict_mention (seq);

-- A report with neither id nor statement is a retry of the one above it if they agree, and is otherwise known by the
-- little that it says. A change is dropped only once, so each such report of a drop stands alone.
UPDATE conflict_mention AS m SET identity = iif(
    handler IN ('DISCARD', 'IGNORE', 'IGNOREALL', 'FORCE', 'ERROR', 'ROLLBACK'), 'line ' || seq,
    coalesce((SELECT identity FROM conflict_mention above
              WHERE above.seq = m.named_at AND coalesce(above.category = m.category, true)
                AND coalesce(above.table_name = m.table_name, true) AND coalesce(above.xid = m.xid, true)),
             json_array(table_name, xid, scn, category, error_code)))
WHERE identity IS NULL;

DELETE FROM conflict_mention
WHERE identity GLOB 'counter *'
  AND table_name IN (SELECT table_name FROM conflict_mention WHERE identity NOT GLOB 'counter *');
CREATE INDEX conflict_mention_by_identity ON conflict_mention (identity, seq);

-- The statement of each report that has one.
CREATE TABLE conflict_statement AS
SELECT m.identity, c.id AS raw_id, c.attrs ->> 'from' AS from_clause, c.attrs -> 'conditions' AS conditions,
       json_patch(c.new_values, c.old_values) AS image,
       row_number() OVER (PARTITION BY m.identity ORDER BY m.seq) AS nth
FROM conflict_mention m CROSS JOIN raw_change c ON c.source_id = m.source_id AND c.line = m.line
WHERE m.kind = 'conflict.raised';
CREATE INDEX conflict_statement_by_identity ON conflict_statement (identity, nth);

-- Files have no common order, so a handler that ends the conflict outranks a person's, and that outranks the rest.
CREATE TABLE conflict AS
WITH grouped AS (
    SELECT identity, max(conflict_id) AS conflict_id, max(table_name) AS table_name, max(xid) AS xid, max(scn) AS scn,
           max(op) AS op, max(task) AS task, max(counted) AS counted, max(is_behind) AS is_behind,
           max(coalesce(max(repeats), 0), count(*) FILTER (WHERE kind = 'conflict.raised') - 1) AS retries,
           max(kind = 'process.status') AS is_awaited,
           min(seq) FILTER (WHERE kind = 'process.status' AND time IS NOT NULL) AS status_seq,
           coalesce(min(seq) FILTER (WHERE kind = 'conflict.raised'), min(seq)) AS first_seq,
           coalesce(max(seq) FILTER (WHERE time IS NOT NULL AND kind GLOB 'conflict.*'), max(seq)) AS last_seq,
           coalesce(max(seq) FILTER (WHERE category IS NOT NULL AND kind = 'conflict.raised'),
                    max(seq) FILTER (WHERE category IS NOT NULL)) AS cause_seq,
           coalesce(max(seq) FILTER (WHERE handler IN ('DISCARD', 'IGNORE', 'IGNOREALL', 'FORCE', 'ERROR', 'ROLLBACK')),
                    max(seq) FILTER (WHERE kind = 'conflict.resolved'),
                    max(seq) FILTER (WHERE handler IS NOT NULL)) AS handler_seq
    FROM conflict_mention GROUP BY identity
)
SELECT g.*, cause.category, cause.error_code, handled.handler, s.from_clause, s.conditions, s.image,
       NULL AS key_columns, NULL AS row_key, NULL AS captured_id
FROM grouped g
LEFT JOIN conflict_mention cause ON cause.seq = g.cause_seq
LEFT JOIN conflict_mention handled ON handled.seq = g.handler_seq
LEFT JOIN conflict_statement s ON s.identity = g.identity AND s.nth = 1;
CREATE UNIQUE INDEX conflict_by_identity ON conflict (identity);

-- One change for each conflict, however often it was tried.
INSERT INTO change_fix (raw_id, hidden, outcome)
SELECT s.raw_id, s.nth > 1,
       iif(c.handler IN ('DISCARD', 'IGNORE', 'IGNOREALL', 'ERROR', 'ROLLBACK')
           OR (c.handler = 'FORCE' AND c.category IS NOT 'too_many'),
           'discarded', NULL)
FROM conflict_statement s JOIN conflict c USING (identity) WHERE true
ON CONFLICT (raw_id) DO UPDATE SET hidden = excluded.hidden, outcome = excluded.outcome;
DROP TABLE conflict_statement;
