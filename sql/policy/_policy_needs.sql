CREATE OR REPLACE VIEW skill._policy_needs AS
WITH needs (key, value, roles) AS (
    VALUES
    ('reference', '"known"'::jsonb, ARRAY['forecast_at', 'resolved_at']),
    ('forecast', '"lead"', ARRAY['question', 'forecast_at', 'resolved_at'])
)

SELECT
    needs.key,
    needs.value,
    array(
        SELECT role FROM unnest(needs.roles) AS role
        WHERE skill._bound(role) IS NULL
    ) AS unbound
FROM needs;

COMMENT ON VIEW skill._policy_needs IS
'The values of policy keys that need roles, and which of those the binding lacks.';
