CREATE OR REPLACE FUNCTION skill._begin_override(name text, only_series text, reason text)
RETURNS skill._standing[]
LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    before skill._standing[];
BEGIN
    IF skill._is_blank(reason) THEN
        RAISE 'an override needs a reason, for the history' USING ERRCODE = 'FS004';
    END IF;
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;
    PERFORM skill._require_source(name);
    PERFORM skill._lend_stored_tables();

    -- An override takes effect at once, even on what no check has seen yet.
    INSERT INTO skill._standing (forecaster, series, standing, final, pinned, reason, cause)
    SELECT
        s.forecaster, s.series,
        CASE WHEN s.is_reference THEN 'reference' WHEN s.final THEN 'retired' ELSE 'unranked' END,
        s.final AND NOT s.is_reference, s.pinned, coalesce(s.reason, 'No check has judged it yet.'),
        CASE WHEN NOT s.is_reference THEN s.cause END
    FROM skill._subjects(ARRAY(
        SELECT forecaster FROM skill._host_rows() WHERE forecaster = name LIMIT 1)) AS s
    WHERE s.forecaster = name AND s.standing IS NULL;
    INSERT INTO skill._source (forecaster) VALUES (name) ON CONFLICT DO NOTHING;

    SELECT array_agg(s) INTO before FROM skill._standing AS s
    WHERE s.forecaster = name AND s.series = coalesce(only_series, s.series);
    IF before IS NULL AND only_series IS NOT NULL THEN
        RAISE '"%" forecasts no series "%"', name, only_series
        USING ERRCODE = 'FS004', HINT = coalesce('The nearest names are: ' || nullif(
            array_to_string(ARRAY(
                SELECT series FROM skill.series_standing WHERE forecaster = name
                ORDER BY skill._likeness(left(only_series, 100), series) DESC LIMIT 3), ', '),
            ''), 'It forecasts no series at all.');
    END IF;
    RETURN before;
END
$$;

COMMENT ON FUNCTION skill._begin_override IS
'Validates an override, waits for any check, and returns the standings that it is about.';

REVOKE ALL ON FUNCTION skill._begin_override FROM public;
