CREATE OR REPLACE FUNCTION skill._packed_forecast(
    question integer, place bigint, made timestamptz, withdrawn timestamptz, probability float8
)
RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN int8send((question::bigint << 32) + place)
|| timestamptz_send(made)
|| timestamptz_send(coalesce(withdrawn, 'infinity')) || float8send(probability);

COMMENT ON FUNCTION skill._packed_forecast IS
'The layout is FORECAST in forecast_skill.judging.scored. Places of options count from 1.';
