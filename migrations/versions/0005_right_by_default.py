"""Keep what is stored from those whom row security restricts, and our table from strangers."""

from forecast_skill.schema import scripts
from forecast_skill.schema.swap import swap

revision = "0005"
down_revision = "0004"

# From here on they read them through views, which ask what row security hides from the reader.
TAKE_THE_STORED_TABLES_FROM_GRANTEES = """
DO $$ DECLARE grantee text; BEGIN
    FOR grantee IN SELECT DISTINCT role FROM skill.grantees LOOP
        EXECUTE format(
            'REVOKE SELECT ON skill._standing, skill._history, skill._leaderboard, '
            'skill._published, skill._fits, skill._weight_history, skill.check_run_id_seq, '
            'skill._history_id_seq, skill._published_id_seq FROM %I', grantee);
    END LOOP;
END $$"""

# Earlier releases left no mark on a table that they created, so it is known by its columns. Whoever
# has switched on its row security has made the grants their own.
CLOSE_THE_TABLE_THAT_WE_CREATED = """
DO $$ DECLARE host regclass := (
    SELECT c.oid FROM pg_class AS c
    WHERE c.oid = to_regclass(skill._bound('table')) AND relname = 'forecast_resolution'
        AND NOT relrowsecurity AND pg_has_role(relowner, 'USAGE')
        AND ARRAY(
            SELECT name || ' ' || type FROM skill._host_columns(c.oid) ORDER BY ordinal LIMIT 9
        ) = '{id bigint, question_id text, topic text, point_probability double precision,
            outcome boolean, status text, forecast_at timestamp with time zone,
            resolved_at timestamp with time zone, forecaster text}'
        AND (SELECT attidentity = 'd' FROM pg_attribute WHERE attrelid = c.oid AND attname = 'id')
        AND EXISTS (
            SELECT FROM aclexplode(relacl) AS held
            JOIN (pg_default_acl CROSS JOIN aclexplode(defaclacl)) AS by_default USING (grantee)
            WHERE (defaclrole, defaclobjtype) = (relowner, 'r')
                AND defaclnamespace IN (0, relnamespace) AND grantee <> relowner
                AND grantee::regrole::text IN ('-', 'anon', 'authenticated')));
BEGIN
    IF host IS NOT NULL THEN
        RAISE WARNING 'Warning: default privileges had opened % to strangers. PUBLIC, anon and '
            'authenticated now have no access to it. Grant again what they need.', host;
        PERFORM skill._close_host(host);
    END IF;
END $$"""


def upgrade() -> None:
    with swap(down_revision, revision):
        pass
    scripts.execute(TAKE_THE_STORED_TABLES_FROM_GRANTEES)
    scripts.execute(CLOSE_THE_TABLE_THAT_WE_CREATED)


def downgrade() -> None:
    with swap(revision, down_revision):
        pass
