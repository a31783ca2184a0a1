-- Table definitions. src/link/configuration/steps.cpp fills these from the DDL that was given a side.
-- table_name is the source's name where it is known; own_name is the name in the DDL.

CREATE TABLE defined_tables (
    side TEXT NOT NULL, table_name TEXT NOT NULL, own_name TEXT NOT NULL, dialect TEXT,
    compared INTEGER NOT NULL, -- 1 if the other side's definition was found
    file TEXT NOT NULL, line INTEGER NOT NULL
);
CREATE TABLE defined_columns (
    side TEXT NOT NULL, table_name TEXT NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL, type TEXT,
    not_null INTEGER NOT NULL, in_key INTEGER NOT NULL, file TEXT NOT NULL, line INTEGER NOT NULL
);

-- What is unusual in a definition, or differs between the two. docs/configuration-causes.md lists the kinds.
CREATE TABLE definition_notes (
    note TEXT NOT NULL, side TEXT NOT NULL, table_name TEXT NOT NULL, subject TEXT, detail TEXT,
    file TEXT NOT NULL, line INTEGER NOT NULL, evidence TEXT NOT NULL
);

-- A file that is given for both sides is stored once, so its text may be under its twin's id.
CREATE VIEW ddl_file AS
SELECT s.side, s.file, t.id AS source_id, json_extract(t.attrs, '$.dialect') AS dialect
FROM source s
CROSS JOIN source t ON t.id = iif(s.status = 'duplicate',
                                  (SELECT id FROM source WHERE sha256 = s.sha256 AND status IN ('read', 'partial')), s.id)
                   AND t.format = 'ddl' AND t.status IN ('read', 'partial')
WHERE s.side IS NOT NULL;

CREATE VIEW unsided_ddl AS
SELECT file FROM source
WHERE format = 'ddl' AND status IN ('read', 'partial') AND side IS NULL
  AND sha256 NOT IN (SELECT sha256 FROM source WHERE side IS NOT NULL AND sha256 IS NOT NULL);

-- A stream or a folder of files has no table to define. `hint` points at DDL that was found but given no side.
CREATE VIEW needed_definitions AS
SELECT side, coalesce((SELECT ', unless it is in ' || min(file) || ': name its side with --source-ddl or --target-ddl'
                       FROM unsided_ddl), '') AS hint
FROM (SELECT 'source' AS side
      UNION ALL
      SELECT 'target' WHERE NOT coalesce((SELECT min(coalesce(target_dialect, '') IN ('stream', 'files'))
                                          FROM task_profiles), 0));
