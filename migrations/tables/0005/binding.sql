-- A downgrade leaves these roles bound, since earlier revisions pass over them. The column may have
-- gone since.
DELETE FROM skill._binding AS b
WHERE b.role IN ('event', 'withdrawn_at') AND NOT EXISTS (
        SELECT FROM pg_attribute AS a
        WHERE a.attname = b.value AND a.attrelid = (
                SELECT to_regclass(host.value) FROM skill._binding AS host
                WHERE host.role = 'table'
            )
    );

-- As if chosen, so that no later binding takes them up unasked.
INSERT INTO skill._binding (role, chosen)
SELECT
    role,
    TRUE AS chosen
FROM unnest(ARRAY['event', 'withdrawn_at']) AS role
WHERE EXISTS (SELECT FROM skill._binding)
ON CONFLICT DO NOTHING;
