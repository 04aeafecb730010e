CREATE OR REPLACE FUNCTION skill._wanted_indexes()
RETURNS TABLE (host regclass, name text, key text, level integer, partitioned boolean)
LANGUAGE sql STABLE
AS $$
    WITH root AS (
        SELECT host FROM to_regclass(skill._bound('table')) AS host WHERE skill._is_table(host)
    ),
    keys (purpose, key) AS (
        -- The question as a second column would make it no faster and four times the size, and
        -- would make the host's INSERT fail on a question too long for an index entry.
        SELECT 'source', format(CASE family WHEN 'text' THEN '%I' ELSE '(%I::text)' END, name)
        FROM root, skill._host_columns(root.host)
        JOIN pg_attribute ON attname = name
        -- PostgreSQL can index neither an enum as text, nor a virtual generated column.
        WHERE attrelid = root.host AND name = skill._bound('forecaster')
            AND family <> 'enum' AND attgenerated <> 'v'
        UNION ALL
        -- The adapter reads the question as text, which hides the host's own index on it.
        SELECT 'question', format('(%I::text)', c.name)
        FROM root, skill._host_columns(root.host) AS c
        WHERE c.name = skill._bound('question') AND c.family IN ('number', 'uuid')
            AND EXISTS (SELECT FROM pg_index WHERE indrelid = root.host AND indkey[0] = c.ordinal)
    ),
    parts AS (
        SELECT host, 0 AS level FROM root
        UNION ALL
        SELECT relid, level FROM root, pg_partition_tree(root.host) WHERE isleaf AND level > 0
    )
    SELECT
        host,
        format('forecast_skill_%s_%s', purpose,
            left(encode(sha256(convert_to(relname || ' ' || key, 'UTF8')), 'hex'), 12)),
        key, level, relkind = 'p'
    FROM keys, parts JOIN pg_class ON oid = host
    WHERE relkind <> 'f'
$$;

COMMENT ON FUNCTION skill._wanted_indexes IS
'The indexes that the binding calls for: on the host table at level 0, and on its partitions.';
