-- What would stop a DROP of that view or function, a line each. NULL if nothing would.
CREATE FUNCTION skill._swap_dependants(ours skill._swap_objects)
RETURNS text
LANGUAGE sql STABLE
AS $$
    WITH RECURSIVE parts (classid, objid) AS (
        SELECT
            CASE ours.kind WHEN 'VIEW' THEN 'pg_class' ELSE 'pg_proc' END::regclass::oid, ours.oid
        UNION
        -- A view's rule, its row type and the array of that.
        SELECT d.classid, d.objid
        FROM parts JOIN pg_depend AS d ON (d.refclassid, d.refobjid) = (parts.classid, parts.objid)
        WHERE d.deptype IN ('i', 'a')
    )
    SELECT string_agg(DISTINCT format('%s depends on skill.%s', coalesce(
        pg_describe_object('pg_class'::regclass, rule.ev_class, 0),
        pg_describe_object(d.classid, d.objid, d.objsubid)), ours.public_name), E'\n')
    FROM parts
    JOIN pg_depend AS d ON (d.refclassid, d.refobjid) = (parts.classid, parts.objid)
    LEFT JOIN pg_rewrite AS rule ON (d.classid, d.objid) = (rule.tableoid, rule.oid)
    WHERE (d.classid, d.objid) NOT IN (TABLE parts)
$$;
