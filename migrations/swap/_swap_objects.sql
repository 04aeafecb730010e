-- Names keep the catalog's type, so that a look-up by name can use its indexes.
CREATE VIEW skill._swap_objects AS
WITH objects AS (
    SELECT
        oid,
        CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END AS kind,
        relname AS name,
        format('skill.%I', relname) AS identity,
        'relation' AS class,
        coalesce(relacl, acldefault('r', relowner)) AS acl
    FROM pg_class
    WHERE relnamespace = 'skill'::regnamespace AND relkind IN ('r', 'v')
    UNION ALL
    SELECT
        oid,
        'FUNCTION' AS kind,
        proname AS name,
        format('skill.%I(%s)', proname, oidvectortypes(proargtypes)) AS identity,
        CASE provolatile WHEN 'v' THEN 'writer' ELSE 'reader' END AS class,
        coalesce(proacl, acldefault('f', proowner)) AS acl
    FROM pg_proc
    WHERE pronamespace = 'skill'::regnamespace
)

SELECT
    *,
    -- A public object that is set aside is called _former_1_name, _former_2_name and so on.
    regexp_replace(name, '^_former_\d+_', '') AS public_name,
    substring(name, '^_former_(\d+)_')::integer AS generation
FROM objects;
