CREATE OR REPLACE VIEW skill._presets AS
WITH presets (preset, keys) AS (
    VALUES
    ('classic', '{"forecast": "latest", "rules": "literal"}'::jsonb),
    ('recommended', '{"forecast": "average", "rules": "steady"}')
)

SELECT
    presets.preset,
    setting.key,
    setting.value,
    coalesce(needs.unbound, '{}') AS unbound
FROM presets
CROSS JOIN LATERAL jsonb_each(presets.keys) AS setting
LEFT JOIN skill._policy_needs AS needs ON setting.key = needs.key AND setting.value = needs.value;

COMMENT ON VIEW skill._presets IS
'The keys that each preset sets, with the roles that one needs and the binding lacks.';
