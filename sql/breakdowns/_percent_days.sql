CREATE OR REPLACE FUNCTION skill._percent_days()
RETURNS TABLE (forecaster text, day date, is_percent boolean)
LANGUAGE sql STABLE
AS $$
    WITH counted AS (
        SELECT
            forecaster, coalesce(timezone('UTC', forecast_at)::date, 'epoch') AS day,
            row_number() OVER in_order AS place,
            count(*) FILTER (WHERE skill._is_percent(probability)) OVER in_order AS percentages
        FROM skill._host_rows()
        WHERE (is_open OR is_resolved) AND NOT skill._is_future(forecast_at) AND forecaster IN (
            SELECT forecaster FROM skill._host_rows() WHERE skill._is_percent(probability))
        WINDOW in_order AS (
            PARTITION BY forecaster
            ORDER BY forecast_at NULLS FIRST, row_serial, row_label COLLATE "C", probability
            ROWS 9 PRECEDING)
    )
    SELECT DISTINCT ON (forecaster, day) forecaster, day, percentages >= 3
    FROM counted ORDER BY forecaster, day, place DESC
$$;

COMMENT ON FUNCTION skill._percent_days IS
'For each source that ever gave a percentage, and each day on which it forecast: whether three of
its ten newest rows were percentages by the end of that day.';
