-- A call of a function reads its body, and only then waits for a migration's locks. It would wake
-- with the old body among the new objects. So, in a transaction before the migration's, each public
-- function moves behind a gate: an overload with one more argument takes its body, and the function
-- itself waits first and looks for a body afterwards. If a killed run leaves them up, all works.
-- The setting skill.gated_names says which names are ours.
DO $$
DECLARE
    gated constant text[] := current_setting('skill.gated_names');
    ours record;
    given record;
BEGIN
    SET LOCAL check_function_bodies = off;
    CREATE FUNCTION skill._gate(name text, types text, arguments text[], columns text)
    RETURNS SETOF record LANGUAGE plpgsql AS $gate$
    BEGIN
        -- This takes the table's lock, and needs no right to read it.
        EXECUTE 'SELECT WHERE FALSE AND EXISTS (SELECT FROM skill.policy)';
        IF to_regprocedure(format('skill.%I(%s)', name, types)) IS NOT NULL THEN
            arguments := arguments || 'NULL::skill._lock'::text;
        END IF;
        RETURN QUERY EXECUTE format('SELECT %s FROM skill.%I(%s) AS result',
            columns, name, array_to_string(arguments, ', '));
    END $gate$;
    GRANT EXECUTE ON FUNCTION skill._gate TO public;

    FOR ours IN
        SELECT
            p.oid, p.proname, coalesce(p.proacl, acldefault('f', p.proowner)) AS acl,
            concat_ws(', ', nullif(oidvectortypes(p.proargtypes), ''), 'skill._lock') AS types,
            ARRAY(
                SELECT format('quote_nullable($%s) || %L', place, '::' || format_type(type, NULL))
                FROM unnest(p.proargtypes) WITH ORDINALITY AS arguments (type, place) ORDER BY place
            ) AS arguments,
            concat(
                CASE p.provolatile WHEN 's' THEN 'STABLE' END,
                CASE WHEN p.prosecdef THEN ' SECURITY DEFINER SET search_path = pg_catalog, pg_temp'
                END) AS traits,
            coalesce(result.names, 'result::' || scalar.type) AS columns,
            coalesce(result.definitions, 'result ' || scalar.type) AS definitions
        FROM pg_proc AS p
        CROSS JOIN replace(format_type(p.prorettype, NULL), 'void', 'text') AS scalar (type)
        CROSS JOIN LATERAL (
            SELECT
                string_agg(format('result.%I', name), ', ' ORDER BY place) AS names,
                string_agg(format('%I %s', name, format_type(type, NULL)), ', ' ORDER BY place)
                    AS definitions
            FROM (
                SELECT name, type, place
                FROM unnest(p.proargnames, p.proallargtypes, p.proargmodes)
                    WITH ORDINALITY AS listed (name, type, mode, place)
                WHERE mode = 't'
                UNION ALL
                SELECT attname, atttypid, attnum
                FROM pg_attribute JOIN pg_type ON typrelid = attrelid
                WHERE pg_type.oid = p.prorettype AND attnum > 0 AND NOT attisdropped
            ) AS columns
        ) AS result
        WHERE p.pronamespace = 'skill'::regnamespace AND p.proname = ANY (gated)
            AND p.provolatile <> 'i'
            -- With an overload that is not ours, the swap will refuse.
            AND NOT EXISTS (
                SELECT FROM pg_proc AS other
                WHERE (other.pronamespace, other.proname) = (p.pronamespace, p.proname)
                    AND other.oid <> p.oid)
    LOOP
        EXECUTE format('CREATE FUNCTION skill.%I(%s) %s', ours.proname,
            concat_ws(', ', nullif(pg_get_function_identity_arguments(ours.oid), ''),
                '_gate skill._lock'),
            substring(pg_get_functiondef(ours.oid), E'\n( RETURNS .*)'));
        EXECUTE format('REVOKE ALL ON FUNCTION skill.%I(%s) FROM public', ours.proname, ours.types);
        FOR given IN SELECT * FROM aclexplode(ours.acl) LOOP
            EXECUTE format('GRANT EXECUTE ON FUNCTION skill.%I(%s) TO %s', ours.proname, ours.types,
                coalesce(nullif(given.grantee, 0)::regrole::text, 'public'));
        END LOOP;
        EXECUTE format('CREATE OR REPLACE FUNCTION skill.%I(%s) RETURNS %s LANGUAGE sql %s AS %L',
            ours.proname, pg_get_function_arguments(ours.oid), pg_get_function_result(ours.oid),
            ours.traits,
            format('SELECT * FROM skill._gate(%L, %L, ARRAY[%s]::text[], %L) AS result (%s)',
                ours.proname, ours.types, array_to_string(ours.arguments, ', '), ours.columns,
                ours.definitions));
    END LOOP;
END $$;
