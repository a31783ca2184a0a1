-- Format 1 kept each event whole, in the table raw_event. It differs in nothing else.

INSERT INTO raw_form
SELECT id, source_id, kind, recalled, severity, component, thread, code, task, digits, offset_minutes FROM raw_event;
INSERT INTO raw_wording SELECT id, table_name, target_table, table_id, xid, position, attrs, text FROM raw_event;
INSERT INTO raw_occurrence SELECT id, source_id, line, from_catalog, local_us, id, id FROM raw_event;
DROP TABLE raw_event;
