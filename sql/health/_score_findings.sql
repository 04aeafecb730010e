CREATE OR REPLACE FUNCTION skill._score_findings(policy skill.policy)
RETURNS TABLE (probe text, amount float8, finding text, extras jsonb)
LANGUAGE sql STABLE
AS $$
    WITH skills AS (
        SELECT forecaster, '' AS series, brier, skill FROM skill._board_apart('fresh')
        WHERE part::boolean AND n >= (policy).min_questions
        UNION ALL
        SELECT forecaster, series, NULL, skill.skill_score(
            skill._as_error((policy).series_error, sum(loss)),
            skill._as_error((policy).series_error, sum(naive_loss)))
        FROM skill._series_rows() WHERE counts AND fresh
        GROUP BY forecaster, series HAVING count(*) >= (policy).min_questions
    ),
    -- It is enough to link each of a question's sources to the first of them.
    panels AS (
        SELECT DISTINCT min(forecaster COLLATE "C") AS partner, array_agg(forecaster) AS sources
        FROM skill._answers(policy)
        WHERE question_id IS NOT NULL AND loss IS NOT NULL
            AND (forecast_at IS NOT NULL OR policy.reference <> 'known')
        GROUP BY number
    ),
    links AS (SELECT DISTINCT unnest(sources) AS forecaster, partner FROM panels),
    late AS (
        SELECT forecaster, cardinality(array_positions(reasons, 'after_resolution')) AS n
        FROM skill._answers(policy) WHERE 'after_resolution' = ANY (reasons)
        UNION ALL
        SELECT forecaster, 1 FROM skill._series_forecasts() WHERE forecast_at >= target_at
        UNION ALL
        SELECT forecaster, 1 FROM skill._series_quantiles()
        WHERE forecast_at >= target_at AND horizon > 0
        GROUP BY forecaster, series, forecast_at, horizon
    )
    SELECT
        'active_negative_skill', 1::float8,
        format('%s (%s)', skill._visible(forecaster), string_agg(
            concat_ws(' ', skill._visible(nullif(series, '')), round(skills.skill::numeric, 3)),
            ', ' ORDER BY skills.skill)),
        NULL::jsonb
    FROM skills
    LEFT JOIN skill._sources AS source USING (forecaster)
    LEFT JOIN skill._verdicts AS s USING (forecaster, series)
    LEFT JOIN skill._seated AS v USING (forecaster, series)
    -- Only a member has a tolerance: the band of the steady rules.
    WHERE skills.skill < -coalesce(s.tolerance, 0)
        AND (NOT v.is_out OR (s.forecaster IS NULL AND source.pinned) OR source.in_use)
    GROUP BY forecaster
    UNION ALL
    SELECT 'unjudged_high_brier', 1, format(
        '%s (Brier %s)', skill._visible(forecaster), round(brier::numeric, 3)), NULL
    FROM skills WHERE skill IS NULL AND brier > 0.25
    UNION ALL
    SELECT 'after_resolution', sum(n), format('%s (%s)', skill._visible(forecaster), sum(n)), NULL
    FROM late GROUP BY forecaster
    UNION ALL
    SELECT 'unshared_questions', 1, finding, NULL
    FROM (SELECT array_agg(forecaster) AS a, array_agg(partner) AS b FROM links) AS linked,
        skill._unshared_groups(a, b) AS finding
$$;

COMMENT ON FUNCTION skill._score_findings IS
'What the probes find in the scores. A reinstated source has its fresh record here.';
