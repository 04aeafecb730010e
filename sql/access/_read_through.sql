CREATE OR REPLACE FUNCTION skill._read_through(relation oid, reader oid)
RETURNS TABLE (class oid, object oid, as_role oid)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH RECURSIVE read (class, object, as_role) AS (
        SELECT 'pg_class'::regclass::oid, relation, reader
        UNION
        SELECT d.refclassid, d.refobjid, CASE
            WHEN v.relkind = 'm' OR as_role IS NULL THEN NULL
            WHEN skill._is_invoker(v.reloptions) THEN reader
            ELSE v.relowner
        END
        FROM read
        JOIN pg_class AS v ON (v.tableoid, v.oid) = (class, object) AND v.relkind IN ('v', 'm')
        JOIN pg_rewrite AS rule ON rule.ev_class = v.oid
        JOIN pg_depend AS d ON (d.classid, d.objid) = (rule.tableoid, rule.oid)
    )
    TABLE read
$$;

COMMENT ON FUNCTION skill._read_through IS
'A relation and all that it reads, through any depth of views, each with the role whose rights
apply. That is NULL behind a materialized view, whose rows were copied earlier.';
