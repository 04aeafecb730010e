CREATE OR REPLACE FUNCTION skill._stuck_runs()
RETURNS TABLE (forecaster text, probability float8, questions bigint)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    shortest_run constant integer := 20;
    since timestamptz;
    cleared text[] := '{}';
    all_are boolean;
BEGIN
    FOREACH since IN ARRAY ARRAY(SELECT * FROM skill._lately(4, 30)) LOOP
        SELECT cleared || array_agg(forecaster) FILTER (WHERE varies), bool_and(varies)
        INTO cleared, all_are
        FROM (
            SELECT forecaster, min(probability) < max(probability) AS varies
            FROM skill._last_words(since, cleared) WHERE age <= shortest_run GROUP BY forecaster
        ) AS sources;
        EXIT WHEN all_are;
    END LOOP;

    RETURN QUERY
    SELECT version, said[1], run
    FROM (
        SELECT min(version) FILTER (WHERE age = 1) AS version,
            array_agg(probability ORDER BY age) AS said
        FROM skill._last_words('-infinity', cleared) GROUP BY forecaster
    ) AS records,
    LATERAL (
        SELECT
            min(age) FILTER (WHERE p <> said[1]) - 1 AS run,
            count(*) FILTER (WHERE p = said[1]) AS alike,
            count(*) AS total
        FROM unnest(said) WITH ORDINALITY AS s (p, age)
    ) AS counts
    WHERE run >= shortest_run AND total - run >= 25 AND 10 * (alike - run) < total - run
        -- A running base rate settles on a value too, but does not jump there.
        AND EXISTS (SELECT FROM unnest(said[run + 1:run + 25]) AS p WHERE abs(p - said[1]) > 0.05);
END
$$;

COMMENT ON FUNCTION skill._stuck_runs IS
'Sources that have said one probability on their last 20 questions or more, and seldom before. Each
is named by the version that spoke last.';
