CREATE OR REPLACE FUNCTION skill._breakdowns(sources text[])
RETURNS TABLE (source text, probability float8, questions bigint, correlation float8)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    cleared text[];
    suspects text[];
BEGIN
    -- The latest forecasts clear most sources, which spares sorting the rest.
    SELECT coalesce(array_agg(s.forecaster), '{}') INTO cleared
    FROM skill._lately() AS lately, skill._symptoms(lately.questions, lately.since, '{}') AS s
    WHERE s.is_sound;

    suspects := ARRAY(
        SELECT forecaster FROM unnest(sources) AS forecaster
        LEFT JOIN skill._versions USING (forecaster)
        WHERE (coalesce(newest, forecaster) = ANY (cleared)) IS NOT TRUE
        EXCEPT SELECT forecaster FROM skill._sources WHERE kind = 'reference'
        EXCEPT SELECT forecaster FROM skill._verdicts LEFT JOIN skill._versions USING (forecaster)
        WHERE final AND is_out AND NOT (is_series OR is_heard_if_sound) AND newest IS NULL);

    RETURN QUERY
    SELECT s.version, s.stuck_on, s.run, s.correlation
    FROM skill._symptoms(CASE WHEN cardinality(suspects) < cardinality(cleared) THEN ARRAY(
        SELECT DISTINCT question_id FROM skill._host_rows() WHERE forecaster = ANY (suspects)
    ) END, '-infinity', cleared) AS s
    WHERE suspects <> '{}' AND num_nonnulls(s.stuck_on, s.correlation) > 0;
END
$$;

COMMENT ON FUNCTION skill._breakdowns IS
'Who is stuck on a probability, or inverted, given all who have rows. Each is named by the version
that spoke last.';
