CREATE OR REPLACE FUNCTION skill._store_verdicts(
    verdicts json, unattributed bigint, warnings jsonb, warned_of jsonb DEFAULT '{}'
)
RETURNS void
LANGUAGE plpgsql
-- Cron's only way to these tables. It reads nothing of the host's, so it runs no one else's code.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
#variable_conflict use_column
DECLARE
    given skill._standing[] := ARRAY(
        SELECT jsonb_populate_record(v, jsonb_build_object('series', coalesce(v.series, '')))
        FROM json_populate_recordset(NULL::skill._standing, verdicts) AS v);
    lifted text;
    run bigint;
BEGIN
    PERFORM skill._require_cron('store a check');
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    SELECT min(forecaster) INTO lifted
    FROM unnest(given) AS v
    LEFT JOIN skill._standing AS was USING (forecaster, series)
    LEFT JOIN skill.source USING (forecaster)
    WHERE coalesce(was.final, source.retired_because IS NOT NULL)
        -- Only one that a check made has its record's length.
        AND was.final_n IS NULL AND source.kind IS DISTINCT FROM 'reference'
        AND (v.final, v.reason) IS DISTINCT FROM (TRUE, coalesce(was.reason, retired_because));
    IF lifted IS NOT NULL THEN
        RAISE 'the retirement of "%" is final, and no check can change it', lifted
        USING ERRCODE = 'insufficient_privilege', HINT = 'Run: forecast-skill source reinstate';
    END IF;

    INSERT INTO skill.check_run (policy, unattributed, warnings, warned_of)
    SELECT
        to_jsonb(p), _store_verdicts.unattributed, _store_verdicts.warnings,
        _store_verdicts.warned_of
    FROM skill.policy AS p
    RETURNING id INTO run;

    INSERT INTO skill._history (
        forecaster, series, action, from_standing, to_standing, final, reason, check_id)
    SELECT forecaster, series, 'check', was.standing, v.standing, v.final, v.reason, run
    FROM unnest(given) AS v
    LEFT JOIN skill._standing AS was USING (forecaster, series)
    WHERE (was.standing, was.final) IS DISTINCT FROM (v.standing, v.final)
    ORDER BY series COLLATE "C", forecaster COLLATE "C";

    INSERT INTO skill._standing (
        forecaster, series, pinned, standing, final, window_fired, final_n, final_loss,
        member_n, reason, merit, n, skill, skill_low, skill_high, window_skill, window_low,
        window_high, evidence, tolerance, checked_at)
    SELECT
        forecaster, series, source.pinned IS TRUE, standing, final, window_fired, final_n,
        final_loss, member_n, reason, merit, n, skill, skill_low, skill_high, window_skill,
        window_low, window_high, evidence, tolerance, now()
    FROM unnest(given) LEFT JOIN skill.source USING (forecaster)
    ON CONFLICT (forecaster, series) DO UPDATE SET (
        standing, final, window_fired, final_n, final_loss, member_n, reason, merit, n, skill,
        skill_low, skill_high, window_skill, window_low, window_high, evidence, tolerance,
        checked_at
    ) = (
        excluded.standing, excluded.final, excluded.window_fired, excluded.final_n,
        excluded.final_loss, excluded.member_n, excluded.reason, excluded.merit, excluded.n,
        excluded.skill, excluded.skill_low, excluded.skill_high, excluded.window_skill,
        excluded.window_low, excluded.window_high, excluded.evidence, excluded.tolerance,
        excluded.checked_at
    );

    PERFORM skill._record_weights(run);
    PERFORM skill._lend_stored_tables();
END
$$;

COMMENT ON FUNCTION skill._store_verdicts IS
'Writes a check: the run, every verdict, a line of history for each change, and the weights. The
server supplies the user, the time, the policy and the pins, and holds operators'' retirements.';

REVOKE ALL ON FUNCTION skill._store_verdicts FROM public;
