CREATE OR REPLACE FUNCTION skill._board(
    policy skill.policy,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    sources text[] DEFAULT NULL,
    apart_by text DEFAULT NULL,
    against text DEFAULT NULL
)
RETURNS TABLE (
    forecaster text, part text, n bigint, base_rate float8, brier float8, reference_brier float8,
    skill float8, std_error float8, time_covered float8,
    -- A caller that does not name these two pays nothing for them.
    spread skill._spread_of,
    answers skill._source_answers
)
LANGUAGE sql STABLE
AS $$
    WITH sums AS (
        SELECT
            forecaster COLLATE "C", part, count(*) AS n,
            sum(time_covered * outcome::integer)
                / sum(time_covered) FILTER (WHERE outcome IS NOT NULL) AS base_rate,
            sum(time_covered * loss) / sum(time_covered) AS brier,
            sum(time_covered * reference_loss) / sum(time_covered) AS reference_brier,
            sum(time_covered) / sum(time_covered + time_silent) AS time_covered,
            sum(weight) ^ 2 / sum(weight * weight) AS effective_n,
            regr_avgy(y, x) AS y, regr_avgx(y, x) AS x,
            regr_syy(y, x) AS yy, regr_sxy(y, x) AS xy, regr_sxx(y, x) AS xx,
            array_agg(y) AS ys, array_agg(x) AS xs, array_agg(forecast_at) AS asked,
            array_agg(due_at) AS due, array_agg(event) AS events,
            (
                min(forecaster), CASE WHEN count(forecast_at) = count(*) THEN min(forecast_at) END,
                array_agg(CASE WHEN has_id THEN number END),
                array_agg(weight), array_agg(time_covered), array_agg(loss)
            )::skill._source_answers AS answers
        FROM (
            SELECT * FROM skill._scored(policy, since, until, only_topic, sources, apart_by)
            WHERE against IS NULL
            UNION ALL
            SELECT * FROM skill._against(policy, against, since, until, only_topic)
            WHERE against IS NOT NULL
        ) AS scored (y, x)
        GROUP BY 1, 2
    )
    SELECT
        forecaster, part, n, base_rate, brier, reference_brier, skill.skill_score(y, x),
        -- The delta method for a ratio of means: the spread of y - ratio * x.
        sqrt(greatest(yy - 2 * ratio * xy + ratio ^ 2 * xx, 0) / nullif(n * (n - 1), 0))
            / nullif(x, 0),
        time_covered, skill._spread(ys, xs, ratio, n * x, effective_n, asked, due, events), answers
    FROM sums, LATERAL (SELECT y / nullif(x, 0)) AS derived (ratio)
$$;

COMMENT ON FUNCTION skill._board IS
'One row for each source, or for each part of its answers: the figures of the leaderboard, with the
policy''s reference or against another source.';
