CREATE OR REPLACE FUNCTION skill._is_fresh(
    dated timestamptz, serial numeric, reinstated boolean, after timestamptz, after_row numeric
)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(dated > after, serial > after_row, reinstated IS NOT TRUE);

COMMENT ON FUNCTION skill._is_fresh IS
'False for a row that dates from before its source was reinstated, by skill._fresh_starts.';
