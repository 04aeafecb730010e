-- Notes what the owner has altered on our views and public functions, since CREATE OR REPLACE
-- resets it. `ours` has an entry such as 'refresh row_security' for each setting that a file makes.
CREATE FUNCTION skill._swap_keep_settings(names text[], ours text[])
RETURNS void
LANGUAGE sql
AS $$
    INSERT INTO skill._swap_kept_settings
    SELECT o.name, o.kind, altered.clause
    FROM skill._swap_objects AS o
    CROSS JOIN LATERAL (
        SELECT option_name, format('SET (%I = %L)', option_name, option_value)
        FROM pg_class AS c, pg_options_to_table(reloptions) WHERE c.oid = o.oid AND o.kind = 'VIEW'
        UNION ALL
        SELECT lower(found[2]), found[1]
        FROM regexp_matches(
            split_part(pg_get_functiondef(o.oid), E'\nAS $', 1), '^ (SET "?([\w.]+).*)$', 'gn')
            AS found
        WHERE o.kind = 'FUNCTION'
        UNION ALL
        SELECT 'definer', 'SECURITY DEFINER'
        FROM pg_proc AS p WHERE p.oid = o.oid AND o.kind = 'FUNCTION' AND prosecdef
    ) AS altered (setting, clause)
    WHERE o.name = ANY (names) AND (o.kind = 'VIEW' OR NOT starts_with(o.name, '_'))
        AND o.name || ' ' || altered.setting <> ALL (ours)
$$;
