"""Define each score once, read the schemas that engines have, and probe what could mislead."""

from alembic import context

from forecast_skill.schema import scripts
from forecast_skill.schema.swap import swap

revision = "0004"
down_revision = "0003"

NEW_ROLES = "'forecaster', 'scale', 'yes', 'no', 'void'"

# From here on it reaches them through skill._store_verdicts alone.
TAKE_THE_TABLES_FROM_CRON = """
DO $$ DECLARE cron text; BEGIN
    FOR cron IN SELECT role FROM skill.grantees WHERE access = 'cron' LOOP
        EXECUTE format(
            'REVOKE INSERT, UPDATE ON skill.check_run, skill._history, skill._standing FROM %I',
            cron);
    END LOOP;
END $$"""

REFUSE_TO_MISREAD = f"""
DO $$ DECLARE newer text := (
    SELECT string_agg(format('%s=%s', role, bound_to), ' ')
    FROM skill.binding JOIN skill._roles USING (role)
    WHERE CASE
        WHEN role = 'table' THEN NOT skill._is_table(to_regclass(bound_to))
        WHEN role = 'status' THEN bound_to IS NULL
        WHEN role = 'forecaster' AND skill._bound_family(role) <> 'text' THEN TRUE
        ELSE role IN ({NEW_ROLES}) AND bound_to <> by_default
    END);
BEGIN
    IF newer IS NOT NULL THEN
        RAISE 'revision 0003 cannot read the binding %', newer
        USING ERRCODE = 'FS001', HINT = 'Bind those as they are by default, or downgrade to base.';
    END IF;
END $$"""


def upgrade() -> None:
    with swap(down_revision, revision):
        scripts.create_tables(revision, ["standing"])
    scripts.execute(TAKE_THE_TABLES_FROM_CRON)


def downgrade() -> None:
    # On the way to the base, nothing will read the host again.
    if context.get_revision_argument() is not None:
        scripts.execute(REFUSE_TO_MISREAD)
    with swap(revision, down_revision):
        scripts.execute("ALTER TABLE skill._standing DROP COLUMN is_series")
        scripts.execute("ALTER TABLE skill.check_run DROP COLUMN warnings")
        scripts.execute(f"DELETE FROM skill._binding WHERE role IN ({NEW_ROLES})")
