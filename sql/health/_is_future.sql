CREATE OR REPLACE FUNCTION skill._is_future(instant timestamptz)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
-- The first test settles nearly every row, without the arithmetic.
RETURN (instant > now() AND instant > now() + interval '48 hours') IS TRUE;

COMMENT ON FUNCTION skill._is_future IS
'Whether a time is further ahead than a wrong time zone or the end of a day can explain.';
