CREATE OR REPLACE FUNCTION skill._series_ranking(
    overall boolean, horizon integer, since timestamptz, until timestamptz, kind text,
    fewest integer
)
RETURNS TABLE (
    rank bigint,
    forecaster text,
    board text,
    series bigint,
    n bigint,
    error float8,
    naive_error float8,
    skill float8,
    skill_low float8,
    skill_high float8
)
LANGUAGE sql STABLE
AS $$
    WITH models AS (
        SELECT
            board, forecaster, count(DISTINCT series) AS series, count(*) AS n,
            avg(error) AS error, avg(naive_error) AS naive_error,
            skill.skill_score(sum(error), sum(naive_error)) AS skill,
            skill._series_margin(
                array_agg(origin), array_agg(error), array_agg(naive_error), max(longest)
            ) AS margin,
            bool_or(is_compared) AND count(*) >= (SELECT fewest) AND sum(naive_error) > 0
                AS is_ranked
        FROM skill._shared_horizons(overall, horizon, since, until, kind, fewest),
            unnest(origins, errors, naive_errors) AS given (origin, error, naive_error)
        GROUP BY board, forecaster
    )
    SELECT
        CASE WHEN is_ranked THEN rank() OVER (
            PARTITION BY board ORDER BY is_ranked DESC, skill._rank_key(skill) DESC) END,
        forecaster, board, series, n, error, naive_error, skill,
        skill - margin, CASE WHEN margin IS NOT NULL THEN least(skill + margin, 1) END
    FROM models
$$;

COMMENT ON FUNCTION skill._series_ranking IS
'Models against the random walk on the horizons that they share, within each series or over all.';
