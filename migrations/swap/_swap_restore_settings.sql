CREATE FUNCTION skill._swap_restore_settings()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('ALTER %s %s %s', o.kind, o.identity, kept.clause)
        FROM skill._swap_kept_settings AS kept
        JOIN skill._swap_objects AS o ON (o.public_name, o.kind) = (kept.name, kept.kind)
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;
