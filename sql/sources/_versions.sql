CREATE OR REPLACE VIEW skill._versions AS
WITH RECURSIVE line AS (
    SELECT
        s.forecaster,
        s.forecaster AS newest,
        0 AS age,
        s.replaces
    FROM skill._sources AS s
    WHERE s.replaces IS NOT NULL
        AND NOT EXISTS (
            SELECT FROM skill._sources AS later
            WHERE later.replaces = s.forecaster
        )
    UNION ALL
    SELECT
        s.forecaster,
        line.newest,
        line.age + 1 AS age,
        s.replaces
    FROM line
    INNER JOIN skill._sources AS s ON line.replaces = s.forecaster
)

SELECT
    forecaster,
    newest,
    age
FROM line;

COMMENT ON VIEW skill._versions IS
'Each source that replaces another or was replaced, its newest version, and how many came since.';
