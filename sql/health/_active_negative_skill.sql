CREATE OR REPLACE VIEW skill._active_negative_skill AS
WITH skills AS (
    SELECT
        sums.forecaster,
        NULL AS series,
        sums.n,
        skill.skill_score(sums.loss, sums.reference_loss) AS skill,
        s.in_ensemble
    FROM skill.policy AS p,
        skill._loss_sums(p, NULL, NULL, NULL, fresh_only => TRUE) AS sums
    LEFT JOIN skill.standing AS s ON sums.forecaster = s.forecaster
    UNION ALL
    SELECT
        scores.forecaster,
        scores.series,
        scores.n,
        scores.skill,
        s.in_ensemble
    FROM skill._series_scores(fresh_only => TRUE) AS scores
    LEFT JOIN skill.series_standing AS s
        ON scores.forecaster = s.forecaster AND scores.series = s.series
)

SELECT
    1 AS amount,
    format(
        '%s (%s)', skills.forecaster, string_agg(
            concat_ws(' ', skills.series, round(skills.skill::numeric, 3)),
            ', ' ORDER BY skills.skill
        )
    ) AS finding
FROM skills
LEFT JOIN skill.source ON skills.forecaster = source.forecaster
WHERE skills.skill < 0
    AND skills.n >= (SELECT p.min_questions FROM skill.policy AS p)
    AND (coalesce(skills.in_ensemble, source.pinned) OR source.in_use)
GROUP BY skills.forecaster;

COMMENT ON VIEW skill._active_negative_skill IS
'Sources in use whose skill is negative now, on enough questions since any reinstatement.';
