CREATE OR REPLACE FUNCTION skill.apply_policy(changes jsonb)
RETURNS SETOF skill.policy
LANGUAGE sql
AS $$
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    UPDATE skill.policy
    SET (
        min_questions, reference, forecast, window_size, retire_after, final, confidence,
        resamples, seed, series_error, lead_days, rules, ensemble, newcomers, band, allowance,
        retire_evidence, promotion_days, deadline_days, heard
    ) = (SELECT * FROM skill._amended_policy(changes))
    RETURNING *;
$$;

COMMENT ON FUNCTION skill.apply_policy IS
'Stores the given policy keys, as in skill.apply_policy(''{"window_size": 80}''); others stay.';

REVOKE ALL ON FUNCTION skill.apply_policy FROM public;
