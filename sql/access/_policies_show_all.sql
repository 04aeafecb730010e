CREATE OR REPLACE FUNCTION skill._policies_show_all(secured oid, reader oid, command text)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        bool_or(polpermissive AND shows_all) IS TRUE
        AND bool_and(polpermissive OR shows_all) IS NOT FALSE
    FROM pg_policy, LATERAL (
        SELECT pg_get_expr(
            CASE command WHEN 'INSERT' THEN coalesce(polwithcheck, polqual) ELSE polqual END,
            polrelid) = 'true'
    ) AS policy (shows_all)
    WHERE polrelid = secured
        AND polcmd::text IN ('*', CASE command
            WHEN 'SELECT' THEN 'r' WHEN 'INSERT' THEN 'a' WHEN 'UPDATE' THEN 'w' ELSE 'd' END)
        AND EXISTS (SELECT FROM unnest(polroles) AS role WHERE skill._inherits(reader, role))
$$;

COMMENT ON FUNCTION skill._policies_show_all IS
'Whether that role has a policy USING (true) for the command, and no restrictive one.';
