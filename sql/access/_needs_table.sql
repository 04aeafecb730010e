CREATE OR REPLACE FUNCTION skill._needs_table(reader oid, stored regclass)
RETURNS boolean
LANGUAGE sql STABLE
AS $$
    SELECT EXISTS (
        SELECT FROM pg_depend AS d
        LEFT JOIN pg_proc AS f ON (f.tableoid, f.oid) = (d.classid, d.objid)
        LEFT JOIN pg_rewrite AS rule ON (rule.tableoid, rule.oid) = (d.classid, d.objid)
        LEFT JOIN pg_class AS v ON v.oid = rule.ev_class
        WHERE (d.refclassid, d.refobjid) = ('pg_class'::regclass, stored) AND (
            f.pronamespace <> 'skill'::regnamespace
            OR skill._is_invoker(v.reloptions)
            OR v.relowner <> (SELECT relowner FROM pg_class WHERE oid = stored)
            AND skill._inherits(v.relowner, reader)))
$$;

COMMENT ON FUNCTION skill._needs_table IS
'Whether something reads a stored table with that role''s rights: a view of the role''s own, a view
that is security_invoker, or a function of the host''s.';
