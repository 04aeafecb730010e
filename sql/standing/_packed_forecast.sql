CREATE OR REPLACE FUNCTION skill._packed_forecast(
    question integer, place bigint, made timestamptz, withdrawn timestamptz, stands_from float8,
    probability float8
)
RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN int8send((question::bigint << 32) + place) || timestamptz_send(coalesce(made, '-infinity'))
|| timestamptz_send(coalesce(withdrawn, 'infinity'))
|| float4send(CASE WHEN made IS NULL THEN coalesce(stands_from, 0) ELSE 0 END::float4)
|| float8send(probability);

COMMENT ON FUNCTION skill._packed_forecast IS
'The layout is FORECAST in forecast_skill.judging.scored. Places of options count from 1.';
