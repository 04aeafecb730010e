CREATE OR REPLACE FUNCTION skill._series_margin(
    origins timestamptz[], errors float8[], naive_errors float8[], longest interval
)
RETURNS float8
LANGUAGE sql STABLE STRICT PARALLEL SAFE
AS $$
    WITH days AS (
        SELECT floor(date_part('epoch', origin) / 86400) AS day, error, naive_error
        FROM unnest(origins, errors, naive_errors) AS given (origin, error, naive_error)
    ),
    blocks AS (
        SELECT
            sum(error) AS error, sum(naive_error) AS naive_error,
            sum(sum(error)) OVER () / nullif(sum(sum(naive_error)) OVER (), 0) AS ratio
        FROM days
        GROUP BY floor(
            (day - (SELECT min(day) FROM days)) / ceil(date_part('epoch', longest) / 86400))
    )
    SELECT skill._t_critical((SELECT confidence FROM skill.policy), nullif(count(*) - 1, 0))
        * sqrt(count(*) * var_samp(error - ratio * naive_error)) / nullif(sum(naive_error), 0)
    FROM blocks
$$;

COMMENT ON FUNCTION skill._series_margin IS
'Half the interval of these forecasts'' skill. Those that overlap or share a day err together, so it
is Student''s t on blocks of whole UTC days, as long as the longest span. One block gives none.';
