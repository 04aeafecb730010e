CREATE OR REPLACE FUNCTION skill._all_alone(repeated bigint[], choices boolean)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN repeated IS NOT DISTINCT FROM '{}' AND choices IS FALSE;

COMMENT ON FUNCTION skill._all_alone IS
'Whether skill._is_alone holds for every row that is wanted. No shortcut speaks for a choice.';
