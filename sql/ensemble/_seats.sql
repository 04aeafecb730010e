CREATE OR REPLACE VIEW skill._seats AS
WITH versions AS (
    SELECT
        s.is_series,
        s.series,
        s.in_ensemble OR (s.is_heard_if_sound AND NOT s.is_broken) AS earned,
        s.standing = 'unranked' AND NOT s.is_series AND (
            SELECT p.newcomers = 'admit' FROM skill.policy AS p
        ) AS admitted,
        s.merit,
        s.log_weight,
        s.copy_group,
        s.pinned,
        -- With a 95% interval, this reaches 1 at a skill of 2.8 standard errors.
        CASE
            WHEN s.skill > 0 AND s.skill_low IS NOT NULL
                THEN s.skill / greatest(s.skill, (s.skill - s.skill_low) / 0.7)
            ELSE 0
        END AS trust,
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
    copy_group,
    earned,
    pinned,
    trust
FROM claims
WHERE (earned OR admitted) AND (age > last_judged) IS NOT TRUE
ORDER BY series ASC, forecaster ASC, age DESC;

COMMENT ON VIEW skill._seats IS
'The members. A source''s versions share one seat, in the newest one''s name. Until that has had a
verdict, it keeps the place and the weight of the one before it. An admitted newcomer''s is not
earned.';
