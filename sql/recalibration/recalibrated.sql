CREATE OR REPLACE FUNCTION skill.recalibrated(probability float8, slope float8, shift float8)
RETURNS float8
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
BEGIN
    IF probability NOT BETWEEN 0 AND 1 THEN
        RAISE 'probability must be from 0 to 1, not %', probability
        USING ERRCODE = 'invalid_parameter_value';
    ELSIF greatest(abs(slope), abs(shift)) >= 'infinity' THEN
        RAISE 'slope and shift must be finite, not % and %', slope, shift
        USING ERRCODE = 'invalid_parameter_value';
    END IF;
    RETURN skill._chance(shift + slope * skill._log_odds(probability, 0, 1));
END
$$;

COMMENT ON FUNCTION skill.recalibrated IS
'The probability whose log odds are shift + slope times those of the one given. It takes 0 and 1 as
a millionth away from there. skill.recalibration gives a source''s slope and shift.';
