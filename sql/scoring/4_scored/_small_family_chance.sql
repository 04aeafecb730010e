CREATE OR REPLACE FUNCTION skill._small_family_chance(
    options integer, is_catch_all boolean, catch_all_rate float8
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN is_catch_all THEN catch_all_rate
    WHEN NOT is_catch_all THEN (1 - catch_all_rate) / (options - 1)
    ELSE 1::float8 / options
END;

COMMENT ON FUNCTION skill._small_family_chance IS
'What the reference gives an option in a family that is too small for rates of its own. The options
are alike but for the catch-all; is_catch_all is NULL where there is none.';
