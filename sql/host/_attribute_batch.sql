CREATE OR REPLACE FUNCTION skill._attribute_batch(
    name text, condition text, part oid, first_row tid, last_row tid
)
RETURNS bigint
LANGUAGE plpgsql
SET row_security = off
AS $$
DECLARE
    host text := skill._bound('table');
    forecaster text := skill._bound('forecaster');
    triggers text := (
        SELECT string_agg(DISTINCT quote_ident(tgname), ', ') FROM pg_trigger
        WHERE tgrelid IN (part, host::regclass) AND NOT tgisinternal);
    -- Without a trigger there is nothing to watch.
    watched text := (
        SELECT format('jsonb_build_object(%s)', string_agg(format('%L, %1$I', bound_to), ', '))
        FROM skill.binding WHERE type IS NOT NULL AND triggers IS NOT NULL);
    typed_name text := (
        SELECT format('%L::%s', name, type) FROM skill.binding WHERE role = 'forecaster');
    named bigint;
    written jsonb;
    overwritten text;
BEGIN
    SET CONSTRAINTS ALL IMMEDIATE;
    -- Waiting for one row while holding others could deadlock, with the host as the victim.
    EXECUTE format(
        E'WITH chosen AS MATERIALIZED (
            SELECT ctid AS place, %5$s || jsonb_build_object(%2$L, %6$s) AS expected FROM %1$s
            WHERE tableoid = $1 AND ctid BETWEEN $2 AND $3 AND %2$I IS NULL AND (%4$s\n)
            FOR NO KEY UPDATE SKIP LOCKED),
        named AS (
            UPDATE %1$s AS h SET %2$I = %3$L FROM chosen
            WHERE h.tableoid = $1 AND h.ctid = chosen.place AND h.%2$I IS NULL
            RETURNING h.tableoid AS part, h.ctid AS place, chosen.expected)
        SELECT count(*), jsonb_agg(named) FILTER (WHERE $4) FROM named',
        host, forecaster, name, condition, watched, typed_name)
    INTO named, written USING part, first_row, last_row, triggers IS NOT NULL;

    -- Read again, because RETURNING does not show the work of an AFTER trigger.
    EXECUTE format(
        'SELECT string_agg(DISTINCT CASE WHEN h.ctid IS NULL THEN ''the row again''
            ELSE format(''the bound column "%%s"'', key) END, '' and '')
        FROM jsonb_to_recordset($1) AS named (part oid, place tid, expected jsonb)
        LEFT JOIN LATERAL (
            SELECT h.ctid, %s AS stored FROM %s AS h
            WHERE h.tableoid = named.part AND h.ctid = named.place OFFSET 0) AS h ON TRUE
        CROSS JOIN jsonb_each(named.expected)
        WHERE h.stored IS DISTINCT FROM expected AND h.stored -> key IS DISTINCT FROM value',
        watched, host)
    INTO overwritten USING written;
    IF overwritten IS NOT NULL THEN
        RAISE 'when a row of % is updated, a trigger writes %', host, overwritten
        USING ERRCODE = 'FS004', HINT = format(
            'Disable it while this runs, or have it skip rows whose forecaster changes. '
            'The table''s triggers are: %s', triggers);
    END IF;
    RETURN named;
END
$$;

COMMENT ON FUNCTION skill._attribute_batch IS
'Names the rows in one of skill._unattributed_batches that nobody has locked, and counts them. It
fails if that changes any other bound value.';

REVOKE ALL ON FUNCTION skill._attribute_batch FROM public;
