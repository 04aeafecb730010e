CREATE OR REPLACE FUNCTION skill._agreement(since timestamptz, cleared text[] DEFAULT '{}')
RETURNS TABLE (forecaster text, day date, correlation float8, earlier float8)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    questions text[] := ARRAY(
        SELECT DISTINCT question_id FROM skill._heard
        WHERE question_id IS NOT NULL AND is_watched AND forecast_at >= since
            AND (forecaster = ANY (cleared)) IS NOT TRUE);
BEGIN
    RETURN QUERY
    WITH latest AS MATERIALIZED (
        SELECT forecaster, question_id, probability AS x, day
        FROM skill._last_words('-infinity', questions => questions)
        WHERE questions <> '{}'
    ),
    crowds AS (
        SELECT question_id, count(*) AS n, array_agg(x ORDER BY x) AS said
        FROM latest
        GROUP BY question_id
        -- Among only two others, one that inverts would drag a sound source down with it.
        HAVING count(*) > 3
    ),
    middles AS MATERIALIZED (
        SELECT question_id, said[n / 2:n / 2 + 1] AS low, said[(n + 1) / 2:(n + 1) / 2 + 1] AS high
        FROM crowds
    ),
    days AS (
        SELECT
            forecaster, day,
            sum(count(*) - 1) OVER (PARTITION BY forecaster ORDER BY day)::bigint AS freedom,
            regr_sxx(y, x) AS xx, regr_syy(y, x) AS yy, regr_sxy(y, x) AS xy
        FROM latest JOIN middles USING (question_id),
        -- The median of the others: from the source's own forecast on, each moves down a place.
        LATERAL (SELECT (low[1 + (x <= low[1])::int] + high[1 + (x <= high[1])::int]) / 2 AS y) AS m
        WHERE day >= timezone('UTC', since)::date AND (forecaster = ANY (cleared)) IS NOT TRUE
        GROUP BY forecaster, day
        HAVING count(*) > 1
    )
    SELECT
        forecaster, day,
        CASE WHEN freedom >= 9 THEN
            skill._correlation(sum(xx) OVER recent, sum(yy) OVER recent, sum(xy) OVER recent)
        END,
        CASE WHEN max(freedom) OVER before >= 9 THEN
            skill._correlation(sum(xx) OVER before, sum(yy) OVER before, sum(xy) OVER before)
        END
    FROM days
    WINDOW
        in_order AS (PARTITION BY forecaster ORDER BY freedom),
        recent AS (in_order RANGE 8 PRECEDING),
        before AS (in_order RANGE BETWEEN UNBOUNDED PRECEDING AND 9 PRECEDING);
END
$$;

COMMENT ON FUNCTION skill._agreement IS
'How each source''s forecasts correlate with the median of the others'', within days. For each day
with two pairs: over the fewest days to then that give 9 degrees of freedom, and over all before.';
