-- Supabase gives each new table or view in public to anon and authenticated: anyone on the web.
CREATE OR REPLACE VIEW skill._strangers AS
SELECT
    0::oid AS oid,
    'PUBLIC' AS name
UNION ALL
SELECT
    oid,
    rolname::text AS name
FROM pg_roles
WHERE rolname IN ('anon', 'authenticated');

COMMENT ON VIEW skill._strangers IS 'The roles that stand for anybody. To PostgreSQL, PUBLIC is 0.';
