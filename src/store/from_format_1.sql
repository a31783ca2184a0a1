-- Format 1 kept each event whole, in the table raw_event. It differs in nothing else.

INSERT INTO raw_form
SELECT id, source_id, kind, recalled, severity, component, thread, code, task, digits, offset_minutes FROM raw_event;
INSERT INTO raw_subject
SELECT id, table_name, target_table, table_id FROM raw_event WHERE coalesce(table_name, target_table, table_id) NOT NULL;
INSERT INTO raw_wording SELECT id, xid, position, attrs, text FROM raw_event;
INSERT INTO raw_occurrence
SELECT source_id, line, from_catalog, id, local_us, id, iif(id IN (SELECT id FROM raw_subject), id, NULL), id FROM raw_event;
DROP TABLE raw_event;
