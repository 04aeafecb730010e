CREATE OR REPLACE FUNCTION skill._overall_error(kind text)
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
AS $$ SELECT replace(coalesce(kind, series_error), 'mae', 'auto') FROM skill.policy $$;

COMMENT ON FUNCTION skill._overall_error IS
'That kind of error or the policy''s, if it adds up over series. mae is in each one''s own unit.';
