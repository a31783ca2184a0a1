-- reads: timed_counts table_load
-- writes: load_count

CREATE TEMP TABLE named_count AS SELECT *, lower(regexp_capture(table_name, '([^.]*)$')) AS last_part FROM timed_counts;
CREATE INDEX temp.named_count_by_part ON named_count (last_part);

-- Each stated count, beside each loaded table that it may be of.
CREATE TABLE load_count AS
SELECT d.lane, d.table_name, c.side, c.table_name AS written, c.rows, c.file, c.line, c.counted_us
FROM (SELECT DISTINCT lane, table_name FROM table_load WHERE EXISTS (SELECT 1 FROM named_count)) d
CROSS JOIN named_count c ON c.last_part = lower(regexp_capture(d.table_name, '([^.]*)$')) AND same_table(d.table_name, c.table_name);
CREATE INDEX load_count_by_table ON load_count (table_name, side);

DROP TABLE named_count;
