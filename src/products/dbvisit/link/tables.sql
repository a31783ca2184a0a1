-- Tables that a query finds in any case, though only one with Dbvisit files runs the steps that fill them.

-- Filled by plog_repeats.sql.
CREATE TABLE plog_repeat (raw_id INT, source_id INT);

-- Filled by conflict_changes.sql, which gives the columns in this order.
CREATE TABLE dbvisit_conflicts (
    conflict_id, task, table_name, op, category, error_code, handler, state,
    configured_handler TEXT, retries, counted, xid, scn, transaction_tables TEXT,
    key_select, key_is_known, row_values,
    file TEXT, line INT, time, last_file TEXT, last_line INT, last_time,
    handler_file TEXT, handler_line INT, status_file TEXT, status_line INT, status_time,
    change_file TEXT, change_line INT, change_time, seq
);
