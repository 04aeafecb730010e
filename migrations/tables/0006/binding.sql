-- A downgrade leaves the role bound, as earlier revisions pass over it. Its column may have gone.
DELETE FROM skill._binding AS b
USING skill._binding AS host
WHERE b.role = 'question_weight' AND host.role = 'table' AND NOT EXISTS (
        SELECT FROM pg_attribute AS a
        WHERE a.attname = b.value AND a.attrelid = to_regclass(host.value)
    );

-- As if chosen, so that no later binding takes it up unasked.
INSERT INTO skill._binding (role, chosen)
SELECT
    'question_weight' AS role,
    TRUE AS chosen
WHERE EXISTS (SELECT FROM skill._binding)
ON CONFLICT DO NOTHING;
