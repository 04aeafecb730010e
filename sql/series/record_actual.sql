CREATE OR REPLACE FUNCTION skill.record_actual(series text, target_at timestamptz, value float8)
RETURNS bigint
LANGUAGE plpgsql
AS $$
DECLARE
    filled bigint;
    quantiles bigint;
BEGIN
    UPDATE skill.series_forecast AS f SET actual = value
    WHERE f.series = record_actual.series AND f.target_at = record_actual.target_at;
    GET DIAGNOSTICS filled = ROW_COUNT;

    -- A role with a plain GRANT on the point forecasts alone must still be able to fill those.
    IF has_column_privilege('skill.series_quantile', 'actual', 'UPDATE') THEN
        UPDATE skill.series_quantile AS q SET actual = value
        WHERE q.series = record_actual.series AND q.target_at = record_actual.target_at;
        GET DIAGNOSTICS quantiles = ROW_COUNT;
        filled := filled + quantiles;
    END IF;

    -- No error, since a price feed also reports times that nobody forecast.
    IF filled = 0 THEN
        RAISE WARNING 'no forecast of series "%" has the target %, so nothing was recorded',
            series, target_at;
    END IF;
    RETURN filled;
END
$$;

COMMENT ON FUNCTION skill.record_actual IS
'Fills in or corrects a target''s actual in all point and quantile forecasts; NULL undoes it.
Returns the row count.';

REVOKE ALL ON FUNCTION skill.record_actual FROM public;
