CREATE OR REPLACE VIEW skill.binding AS
WITH columns AS (
    SELECT
        c.ordinal,
        c.name,
        c.type,
        c.family
    FROM skill._host_columns(to_regclass(skill._bound('table'))) AS c
),

roles AS (
    SELECT
        *,
        skill._bound(role) AS value
    FROM skill._roles
)

SELECT
    r.role,
    r.value AS bound_to,
    columns.type,
    CASE WHEN r.value IS NULL THEN r.without_it END AS switched_off,
    (
        SELECT string_agg(c.name, ', ' ORDER BY c.ordinal)
        FROM skill._likely_columns AS c
        WHERE c.role = r.role
    ) AS candidates
FROM roles AS r
LEFT JOIN columns ON r.value = columns.name AND r.families IS NOT NULL
ORDER BY r.position;

COMMENT ON VIEW skill.binding IS 'How the host table is read, and what each gap switches off.';
COMMENT ON COLUMN skill.binding.role IS 'What the toolkit needs to know.';
COMMENT ON COLUMN skill.binding.bound_to IS 'The table, column or setting; NULL if unbound.';
COMMENT ON COLUMN skill.binding.type IS 'The bound column''s type today.';
COMMENT ON COLUMN skill.binding.switched_off IS 'What does not work while the role is unbound.';
COMMENT ON COLUMN skill.binding.candidates IS 'Columns that look right. None is bound unasked.';
