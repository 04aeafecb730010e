CREATE OR REPLACE FUNCTION skill._bound(role text)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE
AS $$
BEGIN
    -- A binding has no row for a role that came after it. An optional one then stays unbound.
    RETURN coalesce(
        (SELECT b.value FROM skill._binding AS b WHERE b.role = _bound.role),
        (SELECT r.by_default FROM skill._roles AS r WHERE r.role = _bound.role AND r.required));
END
$$;

COMMENT ON FUNCTION skill._bound IS 'What a role is bound to, or NULL.';
