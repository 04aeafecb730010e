CREATE OR REPLACE FUNCTION skill._spread(
    losses float8[], reference_losses float8[], ratio float8, forecast_times timestamptz[],
    due_times timestamptz[], events integer[], OUT error float8, OUT df bigint
)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    -- Many rows are stamped at midnight, give or take. They belong to one day.
    day_break constant timestamptz := '1999-12-31 23:57:30Z';
BEGIN
    WITH answers AS (
        SELECT
            unnest(losses) - ratio * unnest(reference_losses) AS x, unnest(events) AS event,
            date_bin('1 day', unnest(forecast_times), day_break) AS asked,
            date_bin('1 day', unnest(due_times), day_break) AS due
    ),
    groupings (groups, variance) AS (
        SELECT count(*), var_samp(x) FROM answers
        -- A single day, as in a contest, says nothing of how questions move together.
        UNION ALL
        SELECT count(*), var_samp(x) FROM (SELECT sum(x) FROM answers GROUP BY asked) AS days (x)
        HAVING count(*) > 1
        UNION ALL
        SELECT count(*), var_samp(x) FROM (SELECT sum(x) FROM answers GROUP BY due) AS days (x)
        HAVING count(*) > 1
        UNION ALL
        SELECT count(*), var_samp(x) FROM (
            SELECT x FROM answers WHERE event IS NULL
            UNION ALL
            SELECT sum(x) FROM answers WHERE event IS NOT NULL GROUP BY event
        ) AS by_event
    )
    SELECT max(sqrt(groups * variance)), nullif(min(groups) - 1, 0) INTO error, df FROM groupings;
END
$$;

COMMENT ON FUNCTION skill._spread IS
'The standard error of the sum of loss - ratio * reference loss: the largest that questions give
alone, by either UTC day or by event. df is one less than the fewest groups among those.';
