CREATE OR REPLACE FUNCTION skill._shared_horizons(
    overall boolean, only_horizon integer, since timestamptz, until timestamptz, kind text,
    fewest integer
)
RETURNS TABLE (
    board text,
    forecaster text,
    series text,
    is_compared boolean,
    longest interval,
    origins timestamptz[],
    errors float8[],
    naive_errors float8[]
)
LANGUAGE sql STABLE
AS $$
    WITH horizons AS (
        SELECT
            CASE WHEN NOT overall THEN series END AS board, forecaster, series, horizon,
            count(*) AS n, max(target_at - forecast_at) AS longest,
            array_agg(forecast_at) AS origins, array_agg(error) AS errors,
            array_agg(naive_error) AS naive_errors
        FROM skill._series_rows(skill._error_kind(kind, overall))
        WHERE counts AND horizon = coalesce(only_horizon, horizon)
            AND skill._in_slice(target_at, NULL, since, until, NULL)
        GROUP BY series, forecaster, horizon
    ),
    sized AS (
        SELECT
            *, sum(n) OVER (PARTITION BY board, forecaster) AS total,
            n::float8 / max(n) OVER (PARTITION BY board, series, forecaster) AS share
        FROM horizons
    ),
    -- A few stray rows do not cover a horizon that another model forecasts every time.
    covered AS (
        SELECT *, share >= max(share) OVER (PARTITION BY board, series, horizon) / 2 AS covers
        FROM sized WHERE total >= (SELECT fewest) -- A subquery, to be worked out once.
    ),
    counted AS (
        SELECT *, sum(covers::integer) OVER (PARTITION BY board, series, horizon) AS models
        FROM covered
    ),
    shared AS (
        SELECT *, covers AND models = max(models) OVER (PARTITION BY board, series) AS is_shared
        FROM counted
    ),
    -- Each shared horizon adds up to 1 over its models.
    compared AS (
        SELECT *, sum(is_shared::integer) OVER (PARTITION BY board, series, forecaster)
            = round(sum(is_shared::integer::numeric / models) OVER (PARTITION BY board, series))
            AS is_compared
        FROM shared
    )
    SELECT board, forecaster, series, is_compared, longest, origins, errors, naive_errors
    FROM compared WHERE is_shared OR NOT is_compared
$$;

COMMENT ON FUNCTION skill._shared_horizons IS
'The scored forecasts of each model that has enough on its board: one series, or NULL for all. A
series'' shared horizons are those that the most models cover. A model that covers them all is
compared on those, and any other keeps its own.';
