CREATE OR REPLACE VIEW skill._priorities AS
WITH judged AS (
    SELECT * FROM skill._verdicts
    WHERE NOT is_series
),

registered AS (
    SELECT * FROM skill._sources
    WHERE kind = 'reference' OR retired_because IS NOT NULL OR is_successor
),

seated AS (
    SELECT * FROM skill._seated
    WHERE NOT is_series
)

SELECT
    coalesce(judged.forecaster, registered.forecaster, seated.forecaster) AS forecaster,
    seated.member,
    seated.age,
    seated.log_weight,
    seated.copy_group,
    coalesce(seated.merit, judged.merit) AS merit,
    CASE
        WHEN seated.earned THEN 3
        WHEN seated.member IS NOT NULL THEN 2
        WHEN registered.kind = 'reference' THEN 1
        ELSE 0
    END AS priority
FROM judged
FULL JOIN registered ON judged.forecaster = registered.forecaster
FULL JOIN seated ON coalesce(judged.forecaster, registered.forecaster) = seated.forecaster;

COMMENT ON VIEW skill._priorities IS
'Of those who have answered a question, the highest priority is heard: 3 for members, 2 for
newcomers, 1 for references, and 0 never. No check has seen a name that is missing here.';
