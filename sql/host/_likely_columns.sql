CREATE OR REPLACE VIEW skill._likely_columns AS
SELECT
    r.position,
    r.role,
    c.ordinal,
    c.name,
    b.chosen IS TRUE AS is_declined
FROM skill._roles AS r
INNER JOIN skill._host_columns(to_regclass(skill._bound('table'))) AS c
    ON c.family = any(r.families) AND c.name ~* r.lookalike
LEFT JOIN skill._binding AS b ON r.role = b.role
WHERE b.value IS NULL AND NOT EXISTS (
        SELECT FROM skill._roles AS taken
        WHERE skill._bound(taken.role) = c.name AND taken.families IS NOT NULL
            -- A column named event may well hold the question.
            AND (r.role, taken.role) <> ('question', 'event')
    );

COMMENT ON VIEW skill._likely_columns IS
'The free columns that look right for each unbound role, and whether it was left empty on purpose.';
