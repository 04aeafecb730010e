-- Inside the host's own transaction no index can be built concurrently. So it is built only if the
-- table is so small that its writers hardly notice.
DO $$
DECLARE
    host constant regclass := to_regclass(skill._bound('table'));
    statements constant text[] := ARRAY(SELECT skill._index_statements());
    statement text;
BEGIN
    IF statements = '{}' THEN
        RETURN;
    ELSIF (
        SELECT coalesce(sum(pg_relation_size(relid)), pg_relation_size(host), 0)
        FROM pg_partition_tree(host)
    ) > pg_size_bytes('32 MB') THEN
        RAISE WARNING 'Warning: % is too large to index inside this transaction. Everything works, '
            'but look-ups are slower until you run: forecast-skill upgrade', host;
        RETURN;
    END IF;
    PERFORM skill._lock_host(host) FROM pg_class WHERE oid = host AND relkind IN ('r', 'p');
    FOREACH statement IN ARRAY statements LOOP
        EXECUTE regexp_replace(statement, '^(\w+ INDEX) CONCURRENTLY', '\1');
    END LOOP;
END $$;
