CREATE OR REPLACE VIEW skill._versions WITH (security_barrier) AS
WITH RECURSIVE line AS (
    SELECT
        s.forecaster,
        s.forecaster AS newest,
        0 AS age,
        s.replaces
    FROM skill._source AS s
    WHERE s.replaces IS NOT NULL
        AND NOT EXISTS (
            SELECT FROM skill._source AS later
            WHERE later.replaces = s.forecaster
        )
    UNION ALL
    SELECT
        s.forecaster,
        line.newest,
        line.age + 1 AS age,
        s.replaces
    FROM line
    INNER JOIN skill._source AS s ON line.replaces = s.forecaster
)

SELECT
    forecaster,
    newest,
    age
FROM line
WHERE (SELECT skill._hidden_from(current_user) IS NULL)
    OR (skill._has_rows(forecaster) AND skill._has_rows(newest));

COMMENT ON VIEW skill._versions IS
'Each source that replaces another or was replaced, its newest version, and how many came since.';
