CREATE OR REPLACE FUNCTION skill._require_source(name text)
RETURNS boolean
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
AS $$
BEGIN
    IF EXISTS (SELECT FROM skill._names WHERE forecaster = name) THEN
        RETURN true;
    END IF;
    RAISE 'there is no source "%"', name USING ERRCODE = 'FS004', HINT = coalesce(
        'The nearest names are: ' || (
            SELECT string_agg(skill._visible(forecaster), ', ') FROM (
                SELECT forecaster FROM skill._names
                GROUP BY forecaster
                ORDER BY skill._likeness(left(name, 100), forecaster) DESC, forecaster COLLATE "C"
                LIMIT 3
            ) AS nearest),
        'No forecast names its source yet.');
END
$$;

COMMENT ON FUNCTION skill._require_source IS
'Raises an error with the nearest names unless the source is known. Otherwise returns true.';
