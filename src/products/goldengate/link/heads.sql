-- writes: source_head

-- "Starting" is no beginning: the few lines of a start that failed are what people paste.
INSERT OR IGNORE INTO source_head
SELECT source_id FROM source s JOIN raw_form e ON e.source_id = s.id
WHERE s.product = 'goldengate' AND e.kind IN ('process.launched', 'process.started', 'manager.started', 'discards.opened');
