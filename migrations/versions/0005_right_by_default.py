"""Give right answers by default, and keep what is stored from those who may not see it."""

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

# The defaults go back to those of 0004, and so does steady without a record rule. An upgrade turns
# either into what it is now.
UNDO_TABLE_CHANGES = """
UPDATE skill.policy
SET forecast = 'latest', rules = 'literal', ensemble = 'weighted', newcomers = 'wait'
WHERE (forecast, rules, ensemble, newcomers) = ('average', 'steady', 'learned', 'admit')
    AND retire_after > 0;
UPDATE skill.policy SET retire_after = DEFAULT WHERE retire_after = 0;
UPDATE skill.policy SET series_error = 'mape' WHERE series_error = 'auto';
-- Revision 0004 would score nothing by a value whose roles are unbound.
UPDATE skill.policy AS p SET
    rules = CASE WHEN unbound <@ '{question}' THEN p.rules ELSE 'literal' END,
    forecast = CASE WHEN unbound = '{}' OR p.forecast <> 'average' THEN p.forecast
        ELSE 'latest' END,
    ensemble = CASE WHEN unbound = '{}' THEN p.ensemble ELSE 'weighted' END
FROM (SELECT ARRAY(
    SELECT role FROM skill._binding
    WHERE role IN ('question', 'forecast_at', 'resolved_at') AND value IS NULL)) AS lack (unbound);
ALTER TABLE skill.policy
    ALTER forecast SET DEFAULT 'latest', ALTER rules SET DEFAULT 'literal',
    ALTER ensemble SET DEFAULT 'weighted', ALTER newcomers SET DEFAULT 'wait',
    ALTER series_error SET DEFAULT 'mape',
    DROP band, DROP allowance, DROP retire_evidence, DROP promotion_days;
COMMENT ON COLUMN skill.policy.retire_after IS 'Questions from which a negative record retires.';
COMMENT ON COLUMN skill.policy.series_error IS 'The error for series: mape, mae or smape.';

DELETE FROM skill._binding
WHERE role IN ('event', 'withdrawn_at') AND value IS NULL OR role = 'other' AND NOT chosen;

DELETE FROM skill.series_quantile WHERE horizon < 0;
ALTER TABLE skill.series_quantile ADD CONSTRAINT horizon_is_not_negative CHECK (horizon >= 0);
COMMENT ON COLUMN skill.series_quantile.horizon IS 'Steps ahead, in the series'' own unit.';

ALTER TABLE skill._standing RENAME member_n TO unsupported;
ALTER TABLE skill._standing ALTER unsupported DROP DEFAULT,
    ALTER unsupported TYPE boolean USING FALSE, ALTER unsupported SET DEFAULT FALSE;
COMMENT ON COLUMN skill._standing.unsupported IS 'That part has changed, and would not be final.';

DELETE FROM skill._published WHERE members = 0;
ALTER TABLE skill._published
    DROP CONSTRAINT _published_check, DROP CONSTRAINT _published_by_option_check,
    ADD CONSTRAINT _published_check CHECK (num_nonnulls(probability, by_option) = 1),
    ADD CONSTRAINT _published_by_option_check CHECK (
        jsonb_typeof(by_option) = 'object'
        AND NOT by_option @? 'strict $.* ? (@.type() != "number" || @ < 0 || @ > 1)')"""


def upgrade() -> None:
    with swap(down_revision, revision):
        scripts.create_tables(revision, ["binding", "policy", "standing", "published", "quantiles"])
    scripts.execute(TAKE_THE_STORED_TABLES_FROM_GRANTEES)
    scripts.execute(CLOSE_THE_TABLE_THAT_WE_CREATED)


def downgrade() -> None:
    with swap(revision, down_revision):
        scripts.refuse_to_discard()
        scripts.execute(UNDO_TABLE_CHANGES)
