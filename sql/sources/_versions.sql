CREATE OR REPLACE VIEW skill._versions AS
WITH RECURSIVE successors AS (
    SELECT
        s.forecaster,
        s.replaces
    FROM skill._successors() AS s
),

line AS (
    SELECT
        s.forecaster,
        s.forecaster AS newest,
        0 AS age
    FROM successors AS s
    WHERE s.forecaster NOT IN (SELECT later.replaces FROM successors AS later)
    UNION ALL
    SELECT
        s.replaces AS forecaster,
        line.newest,
        line.age + 1 AS age
    FROM line
    INNER JOIN successors AS s ON line.forecaster = s.forecaster
)

SELECT
    forecaster,
    newest,
    age
FROM line;

COMMENT ON VIEW skill._versions IS
'Each source that replaces another or was replaced, its newest version, and how many came since.';
