CREATE OR REPLACE FUNCTION skill._mostly_percent()
RETURNS text[]
LANGUAGE plpgsql STABLE
SET enable_sort = on -- Otherwise the planner may walk the whole host by an index.
AS $$
BEGIN
    RETURN ARRAY(
        SELECT forecaster FROM skill._rows
        WHERE reason IS NULL OR reason NOT IN ('other_status', 'void', 'unattributed')
        GROUP BY forecaster
        HAVING 2 * count(*) FILTER (WHERE skill._is_percent(probability)) > count(probability)
        ORDER BY forecaster);
END
$$;

COMMENT ON FUNCTION skill._mostly_percent IS
'The sources most of whose forecasts are percentages, so that their 1 means 1%.';
