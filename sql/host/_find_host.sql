CREATE OR REPLACE FUNCTION skill._find_host(wanted text)
RETURNS regclass
LANGUAGE plpgsql
AS $$
DECLARE
    name text := coalesce(wanted, 'forecast_resolution');
    host regclass := to_regclass(quote_ident(name));
    readable constant "char"[] := '{r,p,v,m,f}';
    others text;
BEGIN
    -- A shell strips the quotes from "Forecasts", so the name as typed is tried before SQL's rules.
    host := coalesce(host, (
        SELECT min(c.oid) FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
        WHERE n.nspname || '.' || c.relname = name));
    IF host IS NULL AND name ~ E'^("([^"]|"")+"|[^"\\s.]+)([.]("([^"]|"")+"|[^"\\s.]+))?$' THEN
        host := to_regclass(name);
    END IF;

    IF (SELECT relkind <> ALL (readable) FROM pg_class WHERE oid = host) THEN
        RAISE '% is neither a table nor a view', host
        USING ERRCODE = 'FS001', HINT = 'Bind one that is: table=SCHEMA.NAME';
    ELSIF (SELECT relnamespace = 'skill'::regnamespace FROM pg_class WHERE oid = host) THEN
        RAISE '% is in schema skill, so it would pass for one of our own tables', host
        USING ERRCODE = 'FS001', HINT = 'Bind a table in another schema: table=SCHEMA.NAME';
    ELSIF host IS NOT NULL THEN
        RETURN host;
    END IF;

    SELECT string_agg(format('%I.%I', nspname, relname), ', ' ORDER BY nspname, relname)
    INTO others
    FROM pg_class JOIN pg_namespace AS n ON n.oid = relnamespace
    WHERE relkind = ANY (readable) AND nspname !~ '^(pg_.*|information_schema|skill)$'
        AND (wanted IS NOT NULL OR lower(relname) = name);

    IF wanted IS NOT NULL THEN
        RAISE 'there is no table % (the database has: %)', wanted, coalesce(others, 'none')
        USING ERRCODE = 'FS001', HINT = 'Bind one of them: table=SCHEMA.NAME';
    ELSIF others IS NOT NULL THEN
        RAISE 'forecast_resolution is not on the search path, but there is %', others
        USING ERRCODE = 'FS001', HINT = format(
            'Bind it: alembic -x bind.table=%1$s upgrade head, '
            'or forecast-skill upgrade --bind table=%1$s',
            split_part(others, ', ', 1));
    END IF;
    RETURN skill._create_host();
END
$$;

COMMENT ON FUNCTION skill._find_host IS
'The table or view of that name or, given NULL, forecast_resolution, created if no schema has one.';

REVOKE ALL ON FUNCTION skill._find_host FROM public;
