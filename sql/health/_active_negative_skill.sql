CREATE OR REPLACE VIEW skill._active_negative_skill AS
WITH skills AS (
    SELECT
        sums.forecaster,
        '' AS series,
        sums.n,
        skill.skill_score(sums.loss, sums.reference_loss) AS skill
    FROM skill.policy AS p,
        skill._loss_sums(p, NULL, NULL, NULL, fresh_only => TRUE) AS sums
    UNION ALL
    SELECT
        scores.forecaster,
        scores.series,
        scores.n,
        scores.skill
    FROM skill._series_scores(fresh_only => TRUE) AS scores
)

SELECT
    1 AS amount,
    format(
        '%s (%s)', skill._visible(skills.forecaster), string_agg(
            concat_ws(
                ' ', skill._visible(nullif(skills.series, '')), round(skills.skill::numeric, 3)
            ),
            ', ' ORDER BY skills.skill
        )
    ) AS finding,
    bool_and((s.standing IN ('probation', 'promoted') AND skills.skill >= -s.tolerance) IS TRUE)
        AS is_mild
FROM skills
LEFT JOIN skill._sources AS source ON skills.forecaster = source.forecaster
LEFT JOIN skill._verdicts AS s ON skills.forecaster = s.forecaster AND skills.series = s.series
LEFT JOIN skill._voices AS v ON skills.forecaster = v.forecaster AND skills.series = v.series
WHERE skills.skill < 0
    AND skills.n >= (SELECT p.min_questions FROM skill.policy AS p)
    AND (v.member IS NOT NULL OR (s.forecaster IS NULL AND source.pinned) OR source.in_use)
GROUP BY skills.forecaster;

COMMENT ON VIEW skill._active_negative_skill IS
'Sources in use whose skill is negative now, on enough questions since any reinstatement. That is
mild for a member inside the band of the steady rules.';
