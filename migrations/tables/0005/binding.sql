-- As if chosen, so that no later binding takes them up unasked. A downgrade leaves those that are
-- bound, which earlier revisions pass over.
INSERT INTO skill._binding (role, chosen)
SELECT
    role,
    TRUE AS chosen
FROM unnest(ARRAY['event', 'withdrawn_at']) AS role
WHERE EXISTS (SELECT FROM skill._binding)
ON CONFLICT DO NOTHING;
