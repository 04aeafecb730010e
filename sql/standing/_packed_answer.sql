CREATE OR REPLACE FUNCTION skill._packed_answer(
    question integer, is_fresh boolean, loss float8, time_covered float8, time_silent float8,
    tail float8, probability float8, forecast_at timestamptz, first_at timestamptz, serial numeric
)
RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN int4send(question) || boolsend(is_fresh) || float8send(coalesce(loss, 'NaN'))
|| float8send(coalesce(time_covered, 0)) || float8send(coalesce(time_silent, 0))
|| float8send(coalesce(tail, 'NaN')) || float8send(coalesce(probability, 0))
|| timestamptz_send(coalesce(forecast_at, '-infinity'))
|| timestamptz_send(coalesce(first_at, 'infinity'))
-- One float would round a long key.
|| coalesce(
    float8send(serial::float8) || float4send((serial - serial::float8::numeric)::float4),
    float8send('-infinity') || float4send(0)
);

COMMENT ON FUNCTION skill._packed_answer IS
'The layout is ANSWER in forecast_skill.judging.scored.';
