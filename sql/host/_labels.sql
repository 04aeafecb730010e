CREATE OR REPLACE FUNCTION skill._labels(host regclass, name text)
RETURNS text[]
LANGUAGE sql STABLE
AS $$
    SELECT CASE WHEN a.atttypid = 'boolean'::regtype THEN '{true,false}' ELSE (
        SELECT array_agg(enumlabel::text ORDER BY enumsortorder)
        FROM pg_enum WHERE enumtypid = a.atttypid) END
    FROM pg_attribute AS a WHERE a.attrelid = host AND a.attname = name
$$;

COMMENT ON FUNCTION skill._labels IS
'All that an enum or a boolean column can hold. NULL for any other, which would take a scan.';
