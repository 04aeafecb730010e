CREATE OR REPLACE FUNCTION skill.brier_index(brier float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 100 * (1 - sqrt(brier));

COMMENT ON FUNCTION skill.brier_index IS
'100 * (1 - sqrt(Brier)): 100 is perfect, and always saying 0.5 gives 50.';
