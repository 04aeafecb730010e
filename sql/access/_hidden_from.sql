-- What we store was worked out from all rows, and cannot be traced back to single ones. So the only
-- question is whether any row could be hidden, which the catalog answers without reading one.
CREATE OR REPLACE FUNCTION skill._hidden_from(reader name, in_series boolean DEFAULT NULL)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE
-- Its caller may have been granted one view, and nothing else.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF (SELECT pg_has_role(reader, relowner, 'USAGE') FROM pg_class
        WHERE oid = 'skill._lock'::regclass)
    THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT min(secured::text) FROM skill._secured_tables(reader, in_series)
        WHERE gives_rows AND NOT shows_all);
END
$$;

COMMENT ON FUNCTION skill._hidden_from IS
'A table in which row security could hide forecasts from that role, or NULL. in_series narrows the
question to those of series, or to those of questions.';

GRANT EXECUTE ON FUNCTION skill._hidden_from TO public;
