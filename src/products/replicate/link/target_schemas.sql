-- reads: table_alias:exported
-- writes: table_alias:loaded

-- A failed statement names the target's table, which is often the source's in another schema. The two are paired only
-- if the logs hold a load from its start, and so name every source table, and just one of those has that name.
INSERT OR IGNORE INTO table_alias (target_name, source_name)
WITH named AS MATERIALIZED (
    SELECT DISTINCT table_name, target_table, table_id NOT NULL AS has_id FROM raw_subject
    WHERE (table_name NOT NULL OR target_table NOT NULL) AND id IN (
        SELECT o.subject FROM source s CROSS JOIN raw_occurrence o ON o.source_id = s.id
        WHERE s.product = 'replicate' AND +o.form IN (
            SELECT id FROM raw_form WHERE kind IN ('load.started', 'load.initializing', 'table.listed',
                'error.statement', 'table.no_key', 'table.key_used', 'apply.one_by_one', 'apply.zero_rows')))
    LIMIT iif(EXISTS (SELECT 1 FROM raw_form WHERE kind IN ('run.start', 'run.requested')) AND EXISTS (
        SELECT 1 FROM raw_wording WHERE attrs GLOB '*fresh start*' AND attrs ->> 'mode' = 'fresh start'
                                    AND attrs ->> 'scope' LIKE 'full load%'), -1, 0)
), loaded AS MATERIALIZED (
    SELECT min(table_name) AS name, lower(substr(table_name, instr(table_name, '.') + 1)) AS bare
    FROM named WHERE has_id AND table_name GLOB '*.*' GROUP BY 2 HAVING min(table_name) = max(table_name)
)
SELECT t.target_table, l.name
FROM named t JOIN loaded l ON l.bare = lower(substr(t.target_table, instr(t.target_table, '.') + 1))
WHERE t.target_table GLOB '*.*' AND lower(t.target_table) <> lower(l.name)
  AND t.target_table COLLATE NOCASE NOT IN (SELECT target_name FROM table_alias)
  AND t.target_table NOT IN (SELECT target_table FROM named WHERE has_id AND target_table NOT NULL);
