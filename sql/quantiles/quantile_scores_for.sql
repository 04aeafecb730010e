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
-- Planned without its arguments, it would sort the rows that the primary key has in order.
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
-- The planner takes nearly every forecast for faulty, and so would pair them in a loop.
SET enable_nestloop = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH slice AS MATERIALIZED (
        SELECT
            forecaster, f.series, f.horizon, target_at, actual, levels, fault,
            wis, dispersion, overprediction, underprediction, covered_50, covered_90
        FROM skill._quantile_forecasts AS f
        WHERE (quantile_scores_for.horizon IS NULL OR f.horizon = quantile_scores_for.horizon)
            AND (quantile_scores_for.series IS NULL OR f.series = quantile_scores_for.series)
            AND skill._in_slice(target_at, NULL, since, until, NULL)
    ),
    scored AS NOT MATERIALIZED (SELECT * FROM slice WHERE actual IS NOT NULL AND fault IS NULL),
    means AS (
        SELECT
            forecaster, count(*) AS n, avg(wis) AS wis, avg(dispersion) AS dispersion,
            avg(overprediction) AS overprediction, avg(underprediction) AS underprediction,
            avg(covered_50::integer::float8) AS coverage_50,
            avg(covered_90::integer::float8) AS coverage_90
        FROM scored
        GROUP BY forecaster
    ),
    unscored AS (
        SELECT
            forecaster, count(fault) AS excluded, count(*) - count(fault) AS open,
            string_agg(DISTINCT fault, ', ' ORDER BY fault) AS faults
        FROM slice
        WHERE actual IS NULL OR fault IS NOT NULL
        GROUP BY forecaster
    ),
    -- WIS depends on the levels, so only forecasts that give the same ones meet in a contest. Their
    -- forecast_at may differ, as models seldom run at the same instant.
    contests AS (
        SELECT
            array_agg(forecaster ORDER BY forecaster COLLATE "C") AS names,
            array_agg(wis ORDER BY forecaster COLLATE "C") AS scores,
            count(*) OVER (PARTITION BY s.series, target_at, s.horizon) > 1 AS levels_differ,
            min(min(actual)) OVER target <> max(max(actual)) OVER target AS actuals_differ
        FROM scored AS s
        GROUP BY s.series, target_at, s.horizon, levels
        WINDOW target AS (PARTITION BY s.series, target_at)
    ),
    -- Most contests are among the same models. Added up first, those leave few rows to pair.
    lineups AS (
        SELECT
            row_number() OVER () AS lineup, names, array_agg(scores) AS scores,
            count(*) FILTER (WHERE levels_differ) AS other_levels,
            count(*) FILTER (WHERE actuals_differ) AS other_actuals
        FROM contests
        GROUP BY names
    ),
    -- A model that entered a contest twice has two seats, and gets their mean.
    entries AS (
        SELECT
            lineup, names[seat] AS forecaster, avg(total) AS total,
            sum(other_levels) AS other_levels, sum(other_actuals) AS other_actuals
        FROM lineups, LATERAL (
            SELECT (k - 1) % cardinality(names) + 1, sum(score)
            FROM unnest(scores) WITH ORDINALITY AS flat (score, k)
            GROUP BY 1
        ) AS seats (seat, total)
        GROUP BY 1, 2
    ),
    pairs AS (
        SELECT a.forecaster, b.forecaster AS rival, sum(a.total) AS own, sum(b.total) AS theirs
        FROM entries AS a INNER JOIN entries AS b USING (lineup)
        GROUP BY a.forecaster, b.forecaster
    ),
    compared AS (
        SELECT
            m.forecaster,
            CASE
                WHEN count(own) = 1 AND count(*) > 1 THEN NULL
                -- As with skill, a ratio to a perfect rival is undefined, not infinite.
                WHEN bool_or(theirs = 0 AND own > 0) THEN NULL
                WHEN bool_or(own = 0 AND theirs > 0) THEN 0
                ELSE exp(avg(CASE WHEN own = 0 OR theirs = 0 THEN 0 ELSE ln(own / theirs) END))
            END AS relative_wis,
            array_agg(skill._visible(r.forecaster) ORDER BY r.forecaster COLLATE "C")
                FILTER (WHERE own IS NULL) AS strangers,
            array_agg(skill._visible(r.forecaster) ORDER BY r.forecaster COLLATE "C")
                FILTER (WHERE theirs = 0 AND own > 0) AS perfect
        FROM means AS m
        CROSS JOIN means AS r
        LEFT JOIN pairs AS p ON p.forecaster = m.forecaster AND p.rival = r.forecaster
        GROUP BY m.forecaster
    ),
    doubts AS (
        SELECT forecaster, sum(other_levels) AS other_levels, sum(other_actuals) AS other_actuals
        FROM entries
        GROUP BY forecaster
    )
    SELECT
        forecaster, coalesce(n, 0), wis, dispersion, overprediction, underprediction,
        coverage_50, coverage_90, relative_wis,
        CASE WHEN relative_wis IS NOT NULL THEN
            rank() OVER (ORDER BY skill._rank_key(relative_wis)) END AS rank,
        coalesce(excluded, 0),
        coalesce(open, 0),
        nullif(concat_ws('; ',
            excluded || ' excluded (' || faults || ')',
            'shares no forecast with ' || skill._first_five(strangers),
            nullif(other_levels, 0) || ' not compared with forecasts that give other levels',
            'no ratio to the WIS of 0 of ' || skill._first_five(perfect),
            nullif(other_actuals, 0) || ' on a target that has more than one actual'), '')
    FROM means
    INNER JOIN compared USING (forecaster)
    INNER JOIN doubts USING (forecaster)
    FULL JOIN unscored USING (forecaster)
    ORDER BY rank, forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.quantile_scores_for IS
'skill.quantile_scores for one series or horizon, or targets in [since, until). NULL means all.';
