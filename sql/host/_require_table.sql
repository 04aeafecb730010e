CREATE OR REPLACE FUNCTION skill._require_table(command text)
RETURNS void
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    host regclass := skill._bound('table');
BEGIN
    IF NOT skill._is_table(host) THEN
        RAISE '% writes rows, but % is a %, which is only ever read', command,
            skill._bound('table'), (pg_identify_object('pg_class'::regclass, host, 0)).type
        USING ERRCODE = 'FS001', HINT = 'Write to the tables behind it, as the engine does.';
    END IF;
END
$$;

COMMENT ON FUNCTION skill._require_table IS 'Raises an error unless the host is a table.';
