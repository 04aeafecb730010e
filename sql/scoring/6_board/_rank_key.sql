CREATE OR REPLACE FUNCTION skill._rank_key(score float8)
RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN round(score::numeric, 12);

COMMENT ON FUNCTION skill._rank_key IS
'A score without the last digits that the order of summing decides, so that equals share a rank.';
