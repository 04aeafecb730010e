-- Drops our private views and functions, and sets the public ones aside, empty. Others' views hold
-- on to those under any name. What is left depends on no table, so the tables are free to change.
-- `created` has an entry such as 'VIEW scored' for each object of ours, and for each overload.
CREATE FUNCTION skill._swap_out(names text[], new_names text[], created text[], settings text[])
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    taken text := (
        SELECT string_agg(identity, ' or ' ORDER BY identity) FROM skill._swap_objects
        WHERE name = ANY (names || new_names)
        GROUP BY name, kind
        HAVING count(*) > cardinality(array_positions(created, kind || ' ' || name))
        ORDER BY name LIMIT 1);
    ours skill._swap_objects;
    statement text;
BEGIN
    IF taken IS NOT NULL THEN
        RAISE '% is not ours, but this revision needs its name', taken
        USING ERRCODE = 'duplicate_object', HINT = 'Rename it, or move it to another schema.';
    END IF;
    PERFORM skill._swap_lock(names) WHERE names <> '{}';
    INSERT INTO skill._swap_kept_grants SELECT * FROM skill._swap_grants WHERE name = ANY (names);
    PERFORM skill._swap_keep_settings(names, settings);

    FOR statement IN
        SELECT format('DROP TRIGGER %I ON %s', tgname, host.identity)
        FROM pg_trigger
        JOIN skill._swap_objects AS host ON host.oid = tgrelid AND host.kind = 'TABLE'
        JOIN skill._swap_objects AS called ON called.oid = tgfoid AND called.kind = 'FUNCTION'
        WHERE host.name = ANY (names) AND called.name = ANY (names)
    LOOP
        EXECUTE statement;
    END LOOP;

    -- Once none of ours uses another, whatever stops a DROP belongs to someone else.
    FOR ours IN SELECT * FROM skill._swap_objects WHERE public_name = ANY (names) LOOP
        PERFORM skill._swap_point_view(ours.oid, NULL) WHERE ours.kind = 'VIEW';
        PERFORM skill._swap_point_function(ours.oid, NULL) WHERE ours.kind = 'FUNCTION';
    END LOOP;

    -- Functions go first, since one may take or return a view's rows. So may a view, as a column.
    FOR ours IN
        SELECT * FROM skill._swap_objects AS o WHERE name = ANY (names) AND kind <> 'TABLE'
        ORDER BY kind, EXISTS (
            SELECT FROM pg_class AS c JOIN pg_depend ON refobjid = c.reltype
            WHERE c.oid = o.oid AND refclassid = 'pg_type'::regclass AND objsubid > 0)
    LOOP
        IF starts_with(ours.name, '_') THEN
            EXECUTE format('DROP %s %s', ours.kind, ours.identity);
        ELSE
            EXECUTE format('ALTER %s %s RENAME TO %I', ours.kind, ours.identity, (
                SELECT format('_former_%s_%s', coalesce(max(generation), 0) + 1, ours.name)
                FROM skill._swap_objects WHERE name ~ '^_former_' AND public_name = ours.name));
        END IF;
    END LOOP;
END
$$;
