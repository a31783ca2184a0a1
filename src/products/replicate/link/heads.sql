-- writes: source_head

INSERT OR IGNORE INTO source_head
SELECT source_id FROM source s JOIN raw_form e ON e.source_id = s.id
WHERE s.product = 'replicate' AND e.kind IN ('run.banner', 'server.banner', 'run.start', 'run.requested');
