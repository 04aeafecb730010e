CREATE OR REPLACE VIEW skill._seats AS
WITH versions AS (
    SELECT
        s.is_series,
        s.series,
        s.in_ensemble AS earned,
        s.standing = 'unranked' AND NOT s.is_series AND (
            SELECT p.newcomers = 'admit' FROM skill.policy AS p
        ) AS admitted,
        s.merit,
        s.log_weight,
        coalesce(v.newest, s.forecaster) AS forecaster,
        coalesce(v.age, 0) AS age,
        s.standing <> 'unranked' OR s.reinstated AS judged
    FROM skill._verdicts AS s
    LEFT JOIN skill._versions AS v ON s.forecaster = v.forecaster
),

claims AS (
    SELECT
        *,
        min(age) FILTER (WHERE judged) OVER (PARTITION BY series, forecaster) AS last_judged
    FROM versions
)

SELECT DISTINCT ON (series, forecaster)
    is_series,
    series,
    forecaster,
    merit,
    log_weight,
    earned
FROM claims
WHERE (earned OR admitted) AND (age > last_judged) IS NOT TRUE
ORDER BY series ASC, forecaster ASC, age DESC;

COMMENT ON VIEW skill._seats IS
'The members. A source''s versions share one seat, in the newest one''s name. Until that has had a
verdict, it keeps the place and the weight of the one before it. An admitted newcomer''s is not
earned.';
