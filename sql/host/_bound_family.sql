CREATE OR REPLACE FUNCTION skill._bound_family(role text)
RETURNS text
LANGUAGE sql STABLE
AS $$
    SELECT family FROM skill._host_columns(to_regclass(skill._bound('table')))
    WHERE name = skill._bound(role)
$$;

COMMENT ON FUNCTION skill._bound_family IS 'The family of the type of a role''s column, or NULL.';
