CREATE OR REPLACE FUNCTION skill._packed(choice skill._choice)
RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(
    int4send((choice).options) || int4send((choice).family)
    || int4send((choice).answer) || int4send((choice).question),
    decode(repeat('00', 16), 'hex')
);

COMMENT ON FUNCTION skill._packed IS 'The layout is CHOICE in forecast_skill.judging.choices.';
