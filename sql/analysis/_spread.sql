CREATE OR REPLACE FUNCTION skill._spread(
    losses float8[], reference_losses float8[], ratio float8, asked date[], due date[],
    events integer[], OUT error float8, OUT df bigint
)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
BEGIN
    SELECT max(sqrt(groups * variance)), nullif(min(groups) - 1, 0) INTO error, df
    FROM (
        SELECT count(*) AS groups, var_samp(residual) AS variance
        FROM (
            SELECT
                GROUPING(made, fell, event) AS way, GROUPING(made, fell) < 3 AS is_day,
                sum(loss - ratio * reference_loss) AS residual
            FROM (
                SELECT *, coalesce(named, -place) AS event
                FROM unnest(losses, reference_losses, asked, due, events) WITH ORDINALITY
                    AS answer (loss, reference_loss, made, fell, named, place)
            ) AS answers
            GROUP BY GROUPING SETS (made, fell, event, place)
        ) AS sums
        GROUP BY way, is_day
        -- A single day, as in a contest, says nothing of how questions move together.
        HAVING count(*) > 1 OR NOT is_day
    ) AS groupings;
END
$$;

COMMENT ON FUNCTION skill._spread IS
'The standard error of the sum of loss - ratio * reference loss: the largest that questions give
alone, by either day or by event. df is one less than the fewest groups among those.';
