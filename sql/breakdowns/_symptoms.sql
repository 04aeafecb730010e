CREATE OR REPLACE FUNCTION skill._symptoms(questions text[], since timestamptz, cleared text[])
RETURNS TABLE (
    forecaster text,
    version text, -- The one that spoke last.
    is_sound boolean, -- Whatever it said before `since`.
    stuck_on float8,
    run bigint,
    correlation float8 -- If it is inverted.
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    shortest_run constant integer := 20;
    near constant float8 := 0.05;
    opposed constant float8 := -0.6;
BEGIN
    RETURN QUERY
    WITH heard AS (
        SELECT *, forecast_at >= since AND (forecaster = ANY (cleared)) IS NOT TRUE AS is_wanted
        FROM skill._heard(questions, since)
        -- One that is out for good is no longer watched.
        WHERE forecaster NOT IN (
            SELECT forecaster FROM skill._verdicts
            WHERE final AND is_out AND NOT (is_series OR is_heard_if_sound))
    ),
    middles AS MATERIALIZED (
        SELECT
            question_id, n, said[n / 2:n / 2 + 1] AS low, said[(n + 1) / 2:(n + 1) / 2 + 1] AS high
        FROM (
            SELECT question_id, count(*) AS n, array_agg(probability ORDER BY probability) AS said
            FROM heard WHERE is_last GROUP BY question_id
        ) AS crowds
        WHERE n > 1
    ),
    -- Its own forecast, x, and the median of the others, y. From x on, each moves down a place.
    pairs AS NOT MATERIALIZED (
        SELECT *, (low[1 + (x <= low[1])::int] + high[1 + (x <= high[1])::int]) / 2 AS y
        FROM (SELECT *, probability AS x FROM heard WHERE is_wanted) AS own
        LEFT JOIN middles USING (question_id)
    ),
    outcomes AS MATERIALIZED (TABLE skill._outcomes),
    -- The last words on each question, and the days of all its forecasts, newest first.
    records AS (
        SELECT
            forecaster, (array_agg(version))[1] AS version, array_agg(day) AS days,
            array_agg(x) FILTER (WHERE is_last) AS said,
            array_agg(y) FILTER (WHERE is_last) AS others,
            array_agg(question_id) FILTER (WHERE is_last) AS asked,
            array_agg(option) FILTER (WHERE is_last) AS options
        FROM (
            SELECT forecaster, version, day, is_last, x, y, question_id, option FROM pairs
            ORDER BY
                forecaster, forecast_at DESC, row_serial DESC, question_id DESC, row_label DESC,
                x DESC
        ) AS newest_first
        GROUP BY forecaster
    ),
    -- Each day with two pairs.
    days AS (
        SELECT
            forecaster, day,
            sum(count(*) - 1) OVER (PARTITION BY forecaster ORDER BY day)::bigint AS freedom,
            regr_sxx(y, x) AS xx, regr_syy(y, x) AS yy, regr_sxy(y, x) AS xy
        -- Among only two others, one that inverts would drag a sound source down with it.
        FROM pairs WHERE is_last AND n > 3
        GROUP BY forecaster, day
        HAVING count(*) > 1
    ),
    -- Over the fewest days to then that give 9 degrees of freedom, and over all before those.
    agreement AS (
        SELECT
            forecaster, day,
            CASE WHEN freedom >= 9 THEN
                skill._correlation(sum(xx) OVER recent, sum(yy) OVER recent, sum(xy) OVER recent)
            END AS lately,
            CASE WHEN max(freedom) OVER before >= 9 THEN
                skill._correlation(sum(xx) OVER before, sum(yy) OVER before, sum(xy) OVER before)
            END AS earlier
        FROM days
        WINDOW
            in_order AS (PARTITION BY forecaster ORDER BY freedom),
            recent AS (in_order RANGE 8 PRECEDING),
            before AS (in_order RANGE BETWEEN UNBOUNDED PRECEDING AND 9 PRECEDING)
    ),
    turns AS (
        SELECT
            forecaster, max(day) AS last_paired, (array_agg(lately ORDER BY day DESC))[1] AS lately,
            coalesce(max(day) FILTER (WHERE lately >= 0), '-infinity') AS agreed,
            coalesce(max(day) FILTER (WHERE lately <= opposed), '-infinity') AS differed,
            max(day) FILTER (WHERE lately <= opposed AND earlier >= 0.3) AS turned
        FROM agreement
        GROUP BY forecaster
    )
    SELECT
        forecaster, version, run < shortest_run AND agreed > differed,
        CASE
            WHEN run >= shortest_run AND total - run >= 25 AND 10 * (alike - run) < total - run
                -- A running base rate settles on a value too, but does not jump there.
                AND EXISTS (
                    SELECT FROM unnest(said[run + 1:run + 25]) AS p WHERE abs(p - said[1]) > near)
                -- On a run of long shots, everyone says the same.
                AND (
                    SELECT 2 * count(*) FILTER (WHERE abs(p - said[1]) <= near) <= count(p)
                    FROM unnest(others[:shortest_run]) AS p)
                -- It may also be right, where the others are not.
                AND (
                    SELECT sum(skill.brier_loss(y, happened) - skill.brier_loss(said[1], happened))
                    FROM unnest(asked[:run], options[:run], others[:run])
                        AS repeats (question_id, option, y)
                    INNER JOIN outcomes USING (question_id),
                        LATERAL (SELECT coalesce(option = winner, outcome) AS happened) AS derived
                ) > 1e-9 IS NOT TRUE
            THEN said[1]
        END,
        run,
        CASE WHEN turned > agreed AND (days[25] > last_paired) IS NOT TRUE THEN lately END
    FROM records LEFT JOIN turns USING (forecaster), LATERAL (
        SELECT
            min(age) FILTER (WHERE p <> said[1]) - 1 AS run,
            count(*) FILTER (WHERE p = said[1]) AS alike,
            count(*) AS total
        FROM unnest(said) WITH ORDINALITY AS s (p, age)
    ) AS counts;
END
$$;

COMMENT ON FUNCTION skill._symptoms IS
'What the forecasts on those questions show of each source that is not cleared. It is stuck if it
has said one probability on its last 20 questions, and seldom before, while the others did not, and
has done no better than they have. It is inverted if it turned against the others after agreeing,
and has neither turned back nor gone 25 forecasts unpaired.';
