CREATE OR REPLACE FUNCTION skill._spread(
    losses float8[], reference_losses float8[], ratio float8, total float8, effective_n float8,
    forecast_times timestamptz[], due_times timestamptz[], events integer[]
)
RETURNS skill._spread_of
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    -- Many rows are stamped at midnight, give or take. They belong to one day.
    day_break constant timestamptz := '1999-12-31 23:57:30Z';
    xs constant float8[] := ARRAY(SELECT unnest(losses) - ratio * unnest(reference_losses));
    spread skill._spread_of;
BEGIN
    WITH groupings (groups, variance) AS (
        SELECT count(*), var_samp(x) FROM (SELECT unnest(xs)) AS alone (x)
        -- A single day, as in a contest, says nothing of how questions move together.
        UNION ALL
        SELECT groups, variance
        FROM (VALUES (forecast_times), (due_times)) AS either (times), LATERAL (
            SELECT count(*), var_samp(x) FROM (
                SELECT sum(x) FROM (SELECT unnest(xs), unnest(times)) AS answers (x, at)
                GROUP BY date_bin('1 day', at, day_break)
            ) AS days (x)
        ) AS by_day (groups, variance)
        WHERE groups > 1
        UNION ALL
        SELECT count(*), var_samp(x) FROM (
            SELECT sum(x) FROM unnest(xs, events) WITH ORDINALITY AS answers (x, event, place)
            GROUP BY coalesce(event, -place)
        ) AS by_event (x)
        HAVING 0 < ANY (events)
    )
    SELECT
        max(sqrt(groups * variance)) / total,
        nullif(least(min(groups), floor(effective_n * (1 + 1e-12))) - 1, 0)
    INTO spread FROM groupings;
    RETURN spread;
END
$$;

COMMENT ON FUNCTION skill._spread IS
'The standard error of skill, given its ratio and the total of the reference losses: the largest
that questions give alone, by either UTC day or by event. df is one less than the fewest groups,
or than the effective number of questions.';
