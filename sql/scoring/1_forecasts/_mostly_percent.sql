CREATE OR REPLACE FUNCTION skill._mostly_percent()
RETURNS text[]
LANGUAGE sql STABLE
AS $$
    SELECT ARRAY(
        SELECT forecaster FROM skill._host_rows() GROUP BY forecaster
        HAVING 2 * count(*) FILTER (WHERE skill._is_percent(probability)) > count(probability))
$$;

COMMENT ON FUNCTION skill._mostly_percent IS
'The sources most of whose rows are percentages, so that their 1 means 1%.';
