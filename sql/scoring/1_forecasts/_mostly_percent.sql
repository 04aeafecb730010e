CREATE OR REPLACE FUNCTION skill._mostly_percent()
RETURNS text[]
LANGUAGE plpgsql STABLE
SET jit = off
AS $$
BEGIN
    RETURN ARRAY(
        SELECT forecaster FROM skill._host_rows()
        WHERE (is_open OR is_resolved) AND NOT is_void
        GROUP BY forecaster
        HAVING 2 * count(*) FILTER (WHERE skill._is_percent(probability)) > count(probability));
END
$$;

COMMENT ON FUNCTION skill._mostly_percent IS
'The sources most of whose forecasts are percentages, so that their 1 means 1%.';
