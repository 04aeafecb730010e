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
    overruled text;
    run bigint;
BEGIN
    PERFORM skill._require_cron('store a check');
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    SELECT min(format(refusal, forecaster)) INTO overruled
    FROM unnest(given) AS v
    LEFT JOIN skill._standing AS was USING (forecaster, series)
    LEFT JOIN skill._source AS source USING (forecaster)
    CROSS JOIN LATERAL (
        SELECT CASE
            WHEN (v.standing = 'reference') <> (source.kind IS NOT DISTINCT FROM 'reference')
                THEN 'only an operator says whether "%s" is a reference'
            WHEN v.standing = 'reference' THEN NULL
            -- A retirement by hand is a final one without final_n, the record's length.
            WHEN coalesce(was.final, retired_because IS NOT NULL) AND was.final_n IS NULL THEN CASE
                WHEN (v.final, v.final_n, v.reason)
                    IS DISTINCT FROM (TRUE, NULL, coalesce(was.reason, retired_because))
                THEN 'the retirement of "%s" is final, and no check can change it' END
            WHEN v.final AND v.final_n IS NULL THEN 'only an operator retires "%s" by hand'
            WHEN v.final AND was.final IS NOT TRUE AND coalesce(was.pinned, source.pinned)
                THEN '"%s" is pinned, so no check can retire it for good'
        END
    ) AS found (refusal);
    IF overruled IS NOT NULL THEN
        RAISE '%', overruled USING ERRCODE = 'insufficient_privilege',
            HINT = 'An operator does this with: forecast-skill source';
    ELSIF EXISTS (SELECT FROM unnest(given) WHERE merit NOT BETWEEN 0 AND 1) THEN
        RAISE 'a merit must be from 0 to 1' USING ERRCODE = 'invalid_parameter_value';
    END IF;

    INSERT INTO skill._check_run (policy, unattributed, warnings, warned_of)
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
        window_high, evidence, tolerance, is_broken, cause, grounds, mendable, checked_at)
    SELECT
        forecaster, series, source.pinned IS TRUE, standing, final, window_fired, final_n,
        final_loss, member_n, reason, merit, n, skill, skill_low, skill_high, window_skill,
        window_low, window_high, evidence, tolerance, is_broken IS TRUE, cause, grounds, mendable,
        now()
    FROM unnest(given) LEFT JOIN skill._source AS source USING (forecaster)
    ON CONFLICT (forecaster, series) DO UPDATE SET (
        standing, final, window_fired, final_n, final_loss, member_n, reason, merit, n, skill,
        skill_low, skill_high, window_skill, window_low, window_high, evidence, tolerance,
        is_broken, cause, grounds, mendable, checked_at
    ) = (
        excluded.standing, excluded.final, excluded.window_fired, excluded.final_n,
        excluded.final_loss, excluded.member_n, excluded.reason, excluded.merit, excluded.n,
        excluded.skill, excluded.skill_low, excluded.skill_high, excluded.window_skill,
        excluded.window_low, excluded.window_high, excluded.evidence, excluded.tolerance,
        excluded.is_broken, excluded.cause, excluded.grounds, excluded.mendable, excluded.checked_at
    );

    PERFORM skill._record_weights(run);
    PERFORM skill._lend_stored_tables();
END
$$;

COMMENT ON FUNCTION skill._store_verdicts IS
'Writes a check: the run, every verdict, a line of history for each change, and the weights. The
server supplies the user, the time, the policy and the pins, and upholds what operators decided.';

REVOKE ALL ON FUNCTION skill._store_verdicts FROM public;
