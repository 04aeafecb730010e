CREATE VIEW skill._swap_grants AS
WITH lists AS (
    SELECT
        class,
        name,
        '' AS only_column,
        acl
    FROM skill._swap_objects
    UNION ALL
    SELECT
        o.class,
        o.name,
        a.attname::text AS only_column,
        a.attacl AS acl
    FROM skill._swap_objects AS o
    INNER JOIN pg_attribute AS a ON o.oid = a.attrelid AND o.class = 'relation'
)

SELECT
    lists.class,
    lists.name,
    lists.only_column,
    CASE given.grantee WHEN 0 THEN 'public' ELSE given.grantee::regrole::text END AS grantee,
    given.privilege_type AS privilege,
    given.is_grantable AS grantable,
    given.ordinality AS position
FROM lists, aclexplode(lists.acl) WITH ORDINALITY AS given;
