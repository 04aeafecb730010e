CREATE OR REPLACE FUNCTION skill._store_fit(
    sharpness float8, bias float8, decay float8, questions bigint, log_weights jsonb,
    fitted_on jsonb DEFAULT NULL, lone_sharpness float8 DEFAULT 1, usual_voices float8 DEFAULT 1,
    copy_groups jsonb DEFAULT '{}'
)
RETURNS void
LANGUAGE plpgsql
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    run bigint;
BEGIN
    PERFORM skill._require_cron('store a fit');
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    -- Of two checks that overlap, the later one has whichever fit is stored last.
    run := (SELECT max(id) FROM skill._check_run);
    DELETE FROM skill._fits WHERE check_id = run;
    INSERT INTO skill._fits
    VALUES (run, sharpness, bias, decay, questions, fitted_on, lone_sharpness, usual_voices);
    UPDATE skill._standing
    SET log_weight = coalesce((log_weights -> forecaster)::float8, 0),
        copy_group = (copy_groups -> forecaster)::integer
    WHERE NOT is_series;
    PERFORM skill._record_weights(run);
END
$$;

COMMENT ON FUNCTION skill._store_fit IS 'Puts a fit of the learned pool in force.';

REVOKE ALL ON FUNCTION skill._store_fit FROM public;
