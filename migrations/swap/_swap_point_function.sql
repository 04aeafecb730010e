-- Makes a function call the target with its own arguments or, without one, do nothing.
CREATE FUNCTION skill._swap_point_function(old_function oid, target oid)
RETURNS void
LANGUAGE plpgsql
-- The empty body is never run. A BEGIN ATOMIC body is checked all the same.
SET check_function_bodies = off
AS $$
DECLARE
    former pg_proc := (SELECT p FROM pg_proc AS p WHERE oid = old_function);
    -- PostgreSQL knows what a BEGIN ATOMIC body uses, so the target cannot be dropped under it.
    forwarding text := (
        SELECT format('LANGUAGE sql %s BEGIN ATOMIC SELECT %s FROM skill.%I(%s) AS result; END',
            CASE provolatile WHEN 'i' THEN 'IMMUTABLE' WHEN 's' THEN 'STABLE' END,
            (
                SELECT coalesce(string_agg(format('result.%I', name), ', ' ORDER BY place), '*')
                FROM unnest(former.proargnames[former.pronargs + 1:])
                    WITH ORDINALITY AS columns (name, place)
            ),
            proname,
            (
                SELECT string_agg(format('%I => $%s', name, place), ', ')
                FROM unnest(former.proargnames[:former.pronargs])
                    WITH ORDINALITY AS arguments (name, place)
            ))
        FROM pg_proc WHERE oid = target);
BEGIN
    EXECUTE format('CREATE OR REPLACE FUNCTION skill.%I(%s) RETURNS %s %s', former.proname,
        pg_get_function_arguments(old_function), pg_get_function_result(old_function),
        coalesce(forwarding, 'LANGUAGE plpgsql AS '''''));
END
$$;
