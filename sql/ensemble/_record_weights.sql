CREATE OR REPLACE FUNCTION skill._record_weights(run bigint)
RETURNS void
LANGUAGE sql
AS $$
    DELETE FROM skill._weight_history WHERE check_id = run;
    INSERT INTO skill._weight_history SELECT run, forecaster, weight FROM skill.ensemble_weights;
$$;

COMMENT ON FUNCTION skill._record_weights IS 'Notes the weights in force as those of that check.';

REVOKE ALL ON FUNCTION skill._record_weights FROM public;
