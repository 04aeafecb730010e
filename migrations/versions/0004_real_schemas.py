"""Read the schemas that engines have, score updates over time, and publish a learned forecast."""

from alembic import context

from forecast_skill.schema import scripts
from forecast_skill.schema.swap import swap

revision = "0004"
down_revision = "0003"

TABLES = ["standing", "updates", "steady", "learned", "published", "quantiles"]

OPTIONAL_ROLES = "'opened_at', 'closes_at', 'option', 'option_order'"
NEW_ROLES = f"'forecaster', 'scale', 'yes', 'no', 'void', {OPTIONAL_ROLES}"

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
        WHEN role IN ({OPTIONAL_ROLES}) THEN FALSE
        ELSE role IN ({NEW_ROLES}) AND bound_to <> by_default
    END);
    choice text := (
        SELECT CASE
            WHEN forecast NOT IN ('latest', 'first') THEN format('forecast = "%s"', forecast)
            WHEN rules <> 'literal' THEN format('rules = "%s"', rules)
            WHEN ensemble <> 'weighted' THEN format('ensemble = "%s"', ensemble)
            WHEN newcomers <> 'wait' THEN format('newcomers = "%s"', newcomers)
        END FROM skill.policy);
    successor text := (SELECT min(forecaster) FROM skill.source WHERE replaces IS NOT NULL);
BEGIN
    IF newer IS NOT NULL THEN
        RAISE 'revision 0003 cannot read the binding %', newer
        USING ERRCODE = 'FS001', HINT = 'Bind those as they are by default, or downgrade to base.';
    ELSIF choice IS NOT NULL THEN
        RAISE 'revision 0003 cannot score by the policy %', choice
        USING ERRCODE = 'FS003', HINT = 'Run: forecast-skill policy use classic';
    ELSIF successor IS NOT NULL THEN
        RAISE 'revision 0003 cannot keep that "%" replaces another source', successor
        USING ERRCODE = 'FS004', HINT = 'Run: forecast-skill source register NAME --replaces ""';
    ELSIF skill._binding_problem() IS NOT NULL THEN
        RETURN;
    ELSIF skill._has_choices() THEN
        RAISE 'revision 0003 would score choice questions on one of their options'
        USING ERRCODE = 'FS001', HINT = 'To accept that, run: forecast-skill bind option=';
    ELSIF skill._bound('closes_at') IS NOT NULL THEN
        IF EXISTS (SELECT FROM skill._resolved WHERE fault = 'after_close') THEN
            RAISE 'revision 0003 would score the forecasts that were made after their close'
            USING ERRCODE = 'FS001', HINT = 'To accept that, run: forecast-skill bind closes_at=';
        END IF;
    END IF;
END $$"""

UNDO_TABLE_CHANGES = [
    "DROP TABLE skill.series_quantile",
    "DROP TABLE skill._published, skill._publishing, skill._fits, skill._weight_history",
    "ALTER TABLE skill._standing DROP COLUMN is_series, DROP COLUMN reinstated",
    "ALTER TABLE skill._standing DROP COLUMN tolerance, DROP COLUMN log_weight",
    "ALTER TABLE skill.check_run DROP COLUMN warnings, DROP COLUMN warned_of",
    "ALTER TABLE skill.policy DROP COLUMN lead_days, DROP COLUMN rules",
    "ALTER TABLE skill.policy DROP COLUMN ensemble, DROP COLUMN newcomers",
    "COMMENT ON COLUMN skill.policy.forecast IS "
    "'Which forecast of a question counts: latest or first.'",
    "ALTER TABLE skill._leaderboard DROP COLUMN time_covered, DROP COLUMN scored_by",
    "DELETE FROM skill._leaderboard WHERE base_rate IS NULL",
    "ALTER TABLE skill._leaderboard ALTER base_rate SET NOT NULL",
    "ALTER TABLE skill.source DROP COLUMN replaces",
    f"DELETE FROM skill._binding WHERE role IN ({NEW_ROLES})",
]


def upgrade() -> None:
    with swap(down_revision, revision):
        scripts.create_tables(revision, TABLES)
    scripts.execute(TAKE_THE_TABLES_FROM_CRON)


def downgrade() -> None:
    # On the way to the base, nothing will read the host again.
    lost = {
        "_published": "the published forecasts and any quantile forecasts",
        "series_quantile": "the quantile forecasts",
    }
    if context.get_revision_argument() is not None:
        scripts.execute(REFUSE_TO_MISREAD)
    else:
        also = ", with the history of standings and any series forecasts"
        lost = {table: contents + also for table, contents in lost.items()}
    with swap(revision, down_revision):
        scripts.refuse_to_discard(lost)
        for statement in UNDO_TABLE_CHANGES:
            scripts.execute(statement)
