CREATE OR REPLACE VIEW skill._presets AS
WITH keys (key, classic, recommended) AS (
    VALUES
    ('forecast', '"latest"'::jsonb, '"average"'::jsonb),
    ('rules', '"literal"', '"steady"'),
    ('ensemble', '"weighted"', '"learned"'),
    ('newcomers', '"wait"', '"admit"')
)

SELECT
    presets.preset,
    keys.key,
    presets.value,
    coalesce(needs.unbound, '{}') AS unbound
FROM keys
CROSS JOIN
    LATERAL (
        VALUES ('classic', keys.classic), ('recommended', keys.recommended)
    ) AS presets (preset, value)
LEFT JOIN skill._policy_needs AS needs ON keys.key = needs.key AND presets.value = needs.value;

COMMENT ON VIEW skill._presets IS
'The keys that each preset sets, with the roles that one needs and the binding lacks.';
