CREATE OR REPLACE FUNCTION skill._could_know(unknown_from timestamptz, resolved_at timestamptz)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- A question cannot slip past a cutoff by having no resolution time.
RETURN (coalesce(resolved_at, '-infinity') < unknown_from) IS TRUE;

COMMENT ON FUNCTION skill._could_know IS
'Whether a source with that knowledge cutoff may have read a question''s answer.';
