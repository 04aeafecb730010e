CREATE OR REPLACE FUNCTION skill._as_probability(value float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN value;

CREATE OR REPLACE FUNCTION skill._as_probability(value real)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- Widened as it is, 0.7 would be 0.69999999. A cast through text would take ten times as long, and
-- depend on the session. Four decimals are tried first, since a percentage has no room for six.
RETURN CASE value
    WHEN (round(value * 1e4::float8) / 1e4)::real THEN round(value * 1e4::float8) / 1e4
    WHEN (round(value * 1e6::float8) / 1e6)::real THEN round(value * 1e6::float8) / 1e6
    ELSE value
END;

CREATE OR REPLACE FUNCTION skill._as_probability(value numeric)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- One numeric beyond float8's range would otherwise fail every query.
RETURN CASE
    WHEN value BETWEEN 1e-300 AND 1e300 OR value BETWEEN -1e300 AND -1e-300 THEN value::float8
    WHEN abs(value) < 1 THEN 0
    WHEN value IS NOT NULL THEN 'NaN'::float8
END;

COMMENT ON FUNCTION skill._as_probability(float8) IS 'A host probability or weight as float8.';
COMMENT ON FUNCTION skill._as_probability(real) IS 'A real one, as the decimal that was written.';
COMMENT ON FUNCTION skill._as_probability(numeric) IS 'A numeric host probability as float8.';
