CREATE OR REPLACE FUNCTION skill._packed_forecasts(policy skill.policy, sources text[])
RETURNS TABLE (forecaster text, forecasts bytea)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET enable_sort = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT forecaster COLLATE "C", string_agg(CASE
        WHEN chances IS NULL THEN skill._packed_forecast(
            number, 1, forecast_at, withdrawn_at, stands_from, probability)
        ELSE (
            SELECT string_agg(skill._packed_forecast(
                number, place, forecast_at, withdrawn_at, stands_from, chance), '')
            FROM unnest(chances) WITH ORDINALITY AS option (chance, place))
    END, '')
    FROM skill._answer_spans(policy, sources) WHERE has_stood
    GROUP BY 1;
END
$$;

COMMENT ON FUNCTION skill._packed_forecasts IS
'Each source''s forecasts that an ensemble could have used, for its fit or its replay.';
