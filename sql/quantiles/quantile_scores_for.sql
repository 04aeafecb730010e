CREATE OR REPLACE FUNCTION skill.quantile_scores_for(
    series text DEFAULT NULL,
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL
)
RETURNS TABLE (
    forecaster text,
    n bigint,
    wis float8,
    dispersion float8,
    overprediction float8,
    underprediction float8,
    coverage_50 float8,
    coverage_90 float8,
    relative_wis float8,
    rank bigint,
    excluded bigint,
    open bigint,
    caveat text
)
LANGUAGE sql STABLE
SET jit = off
SET work_mem = '64MB'
-- The planner takes nearly every forecast for faulty, and so would pair them in a loop.
SET enable_nestloop = off
AS $$
    WITH slice AS MATERIALIZED (
        SELECT
            *, f.actual IS NOT NULL AND f.fault IS NULL AS counts,
            f.levels::text COLLATE "C" AS level_set -- Text sorts much faster than an array.
        FROM skill._quantile_forecasts AS f
        WHERE (quantile_scores_for.horizon IS NULL OR f.horizon = quantile_scores_for.horizon)
            AND (quantile_scores_for.series IS NULL OR f.series = quantile_scores_for.series)
            AND skill._in_slice(f.target_at, NULL, since, until, NULL)
    ),
    models AS (
        SELECT
            row_number() OVER () AS model,
            forecaster,
            count(*) FILTER (WHERE counts) AS n,
            avg(wis) FILTER (WHERE counts) AS wis,
            avg(dispersion) FILTER (WHERE counts) AS dispersion,
            avg(overprediction) FILTER (WHERE counts) AS overprediction,
            avg(underprediction) FILTER (WHERE counts) AS underprediction,
            avg(covered_50::integer::float8) FILTER (WHERE counts) AS coverage_50,
            avg(covered_90::integer::float8) FILTER (WHERE counts) AS coverage_90,
            count(fault) AS excluded,
            count(*) FILTER (WHERE actual IS NULL AND fault IS NULL) AS open,
            string_agg(DISTINCT fault, ', ' ORDER BY fault) AS faults
        FROM slice
        GROUP BY forecaster
    ),
    -- WIS depends on the levels, so only forecasts that give the same ones meet in a contest. Their
    -- forecast_at may differ, as models seldom run at the same instant.
    entries AS (
        SELECT
            m.model, count(*) AS n, avg(s.wis) AS wis,
            dense_rank() OVER (ORDER BY s.series, s.target_at, s.horizon, s.level_set) AS contest,
            min(s.level_set) OVER task <> max(s.level_set) OVER task AS levels_differ,
            min(min(s.actual)) OVER target <> max(max(s.actual)) OVER target AS actuals_differ
        FROM slice AS s INNER JOIN models AS m USING (forecaster)
        WHERE s.counts
        GROUP BY s.series, s.target_at, s.horizon, s.level_set, m.model
        WINDOW
            task AS (PARTITION BY s.series, s.target_at, s.horizon),
            target AS (PARTITION BY s.series, s.target_at)
    ),
    doubts AS (
        SELECT
            model,
            sum(n) FILTER (WHERE levels_differ) AS other_levels,
            sum(n) FILTER (WHERE actuals_differ) AS other_actuals
        FROM entries
        GROUP BY model
    ),
    pairs AS (
        SELECT a.model, b.model AS rival, sum(a.wis) AS own, sum(b.wis) AS theirs
        FROM entries AS a INNER JOIN entries AS b ON a.contest = b.contest AND a.model < b.model
        GROUP BY a.model, b.model
    ),
    compared AS (
        SELECT
            m.model,
            CASE
                WHEN count(p.own) = 0 AND count(*) > 1 THEN NULL
                -- As with skill, a ratio to a perfect rival is undefined, not infinite.
                WHEN bool_or(p.theirs = 0 AND p.own > 0) THEN NULL
                WHEN bool_or(p.own = 0 AND p.theirs > 0) THEN 0
                -- Its own ratio is 1, and so is that of two perfect models.
                ELSE exp(
                    coalesce(sum(ln(nullif(p.own, 0)) - ln(nullif(p.theirs, 0))), 0)
                    / (count(p.own) + 1))
            END AS relative_wis,
            array_agg(r.forecaster ORDER BY r.forecaster COLLATE "C")
                FILTER (WHERE p.own IS NULL AND r.model <> m.model) AS strangers,
            array_agg(r.forecaster ORDER BY r.forecaster COLLATE "C")
                FILTER (WHERE p.theirs = 0 AND p.own > 0) AS perfect
        FROM models AS m
        INNER JOIN models AS r ON m.n > 0 AND r.n > 0
        LEFT JOIN (TABLE pairs UNION ALL SELECT rival, model, theirs, own FROM pairs) AS p
            ON p.model = m.model AND p.rival = r.model
        GROUP BY m.model
    )
    SELECT
        forecaster, n, wis, dispersion, overprediction, underprediction, coverage_50, coverage_90,
        relative_wis,
        CASE WHEN relative_wis IS NOT NULL THEN
            rank() OVER (ORDER BY skill._rank_key(relative_wis)) END AS rank,
        excluded,
        open,
        nullif(concat_ws('; ',
            excluded || ' excluded (' || faults || ')',
            'shares no forecast with ' || skill._first_five(strangers),
            other_levels || ' not compared with forecasts that give other levels',
            'no ratio to the WIS of 0 of ' || skill._first_five(perfect),
            other_actuals || ' on a target that has more than one actual'), '')
    FROM models
    LEFT JOIN compared USING (model)
    LEFT JOIN doubts USING (model)
    ORDER BY rank, forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.quantile_scores_for IS
'skill.quantile_scores for one series or horizon, or targets in [since, until). NULL means all.';
