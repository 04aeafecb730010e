"""Score by the laws, store the answers, and put all results behind views that ask who reads."""

from forecast_skill.schema import scripts
from forecast_skill.schema.swap import swap

revision = "0006"
down_revision = "0005"

# The swap has copied the tables' grants to the views. A role that was given our other private
# tables by hand, such as an operator or a backup role, keeps these two as well.
TAKE_BACK_THE_TABLES = """
DO $$ DECLARE statement text; BEGIN
    FOR statement IN
        SELECT DISTINCT format('REVOKE %s ON %s FROM %s CASCADE', privilege_type, c.oid::regclass,
            coalesce(nullif(grantee, 0)::regrole::text, 'public'))
        FROM pg_class AS c, skill._grants_on(c.oid)
        WHERE c.oid IN ('skill._source'::regclass, 'skill._check_run'::regclass)
            AND NOT has_table_privilege(grantee, 'skill._standing', 'SELECT, INSERT, UPDATE')
            AND NOT (privilege_type = 'SELECT' AND skill._needs_table(grantee, c.oid))
    LOOP
        EXECUTE statement;
    END LOOP;
END $$"""

# Before 0005 a grantee could read every table, and the swap extends such a right to new ones.
TAKE_THE_STORE_FROM_GRANTEES = """
DO $$ DECLARE grantee text; BEGIN
    FOR grantee IN SELECT DISTINCT role FROM skill.grantees LOOP
        EXECUTE format('REVOKE SELECT ON skill._fact_store, skill._answer_store, '
            'skill._seen_resolved FROM %I', grantee);
    END LOOP;
END $$"""

# Otherwise a view would read past the policies that the owner has put on its table.
KEEP_THE_OWNERS_ROW_SECURITY = """
DO $$ DECLARE name text; BEGIN
    FOR name IN
        SELECT substr(relname, 2) FROM pg_class
        WHERE relrowsecurity AND oid IN ('skill._source'::regclass, 'skill._check_run'::regclass)
    LOOP
        IF current_setting('server_version_num')::integer < 150000 THEN
            RAISE 'skill.% becomes a view, which needs PostgreSQL 15 to keep your row security',
                name
            USING ERRCODE = 'FS001', HINT = format('Upgrade the server or, to drop the protection, '
                'run: ALTER TABLE skill.%s DISABLE ROW LEVEL SECURITY', name);
        END IF;
        EXECUTE format('ALTER VIEW skill.%I SET (security_invoker = true)', name);
    END LOOP;
END $$"""

DROP_THE_NEW_COLUMNS = """
ALTER TABLE skill.policy DROP COLUMN deadline_days, DROP COLUMN heard;
ALTER TABLE skill._standing DROP COLUMN is_broken, DROP COLUMN copy_group, DROP COLUMN cause,
    DROP COLUMN grounds, DROP COLUMN mendable;
ALTER TABLE skill._leaderboard DROP COLUMN adjusted_rank, DROP COLUMN linked_to,
    DROP COLUMN answered;
ALTER TABLE skill._fits DROP COLUMN fitted_on, DROP COLUMN lone_sharpness, DROP COLUMN usual_voices;
DELETE FROM skill._binding WHERE role = 'question_weight' AND value IS NULL"""

FORGET_RMSE = """
UPDATE skill.policy SET series_error = 'auto' WHERE series_error = 'rmse';
COMMENT ON COLUMN skill.policy.series_error IS 'The error for series: auto, mape, mae or smape.'"""

DROP_THE_STORE = """
DROP TABLE skill._answer_store, skill._fact_store, skill._seen_resolved;
DROP TYPE skill._span"""

RESTORE_THE_NAMES = """
ALTER TABLE skill._source RENAME TO source;
ALTER TABLE skill._check_run RENAME TO check_run"""


def upgrade() -> None:
    scripts.create_tables(revision, ["private", "binding", "scores", "store", "figure", "verdicts"])
    scripts.execute(KEEP_THE_OWNERS_ROW_SECURITY)
    scripts.execute(TAKE_BACK_THE_TABLES)
    scripts.execute(TAKE_THE_STORE_FROM_GRANTEES)


def downgrade() -> None:
    with swap(revision, down_revision):
        scripts.execute(RESTORE_THE_NAMES)
        scripts.refuse_to_discard()
        scripts.execute(FORGET_RMSE)
        scripts.execute(DROP_THE_NEW_COLUMNS)
        scripts.execute(DROP_THE_STORE)
