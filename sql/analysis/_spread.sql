CREATE OR REPLACE FUNCTION skill._spread(
    losses float8[], reference_losses float8[], ratio float8, total float8,
    forecast_times timestamptz[], due_times timestamptz[], events integer[]
)
RETURNS skill._spread_of
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    -- Many rows are stamped at midnight, give or take. They belong to one day.
    day_break constant timestamptz := '1999-12-31 23:57:30Z';
    spread skill._spread_of;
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
    SELECT max(sqrt(groups * variance)) / total, nullif(min(groups) - 1, 0) INTO spread FROM groupings;
    RETURN spread;
END
$$;

COMMENT ON FUNCTION skill._spread IS
'The standard error of skill, given its ratio and the total of the reference losses: the largest
that questions give alone, by either UTC day or by event. df is one less than the fewest groups.';
