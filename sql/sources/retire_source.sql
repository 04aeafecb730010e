CREATE OR REPLACE FUNCTION skill.retire_source(
    forecaster text, reason text, series text DEFAULT NULL
)
RETURNS SETOF skill.standing_history
LANGUAGE plpgsql
AS $$
DECLARE
    name constant text := forecaster;
    before skill._standing[] := skill._begin_override(name, series, reason);
    verdict text := format(
        'An operator retired it (%s). It stays retired until `source reinstate`.', reason);
BEGIN
    IF EXISTS (SELECT FROM skill._source AS s WHERE s.forecaster = name AND kind = 'reference') THEN
        RAISE '"%" is a reference, which is never judged', name
        USING ERRCODE = 'FS004', HINT = 'Register it as another kind first.';
    END IF;

    UPDATE skill._source AS s SET retired_because = verdict, pinned = false
    WHERE s.forecaster = name AND series IS NULL;
    UPDATE skill._standing AS s
    SET standing = 'retired', final = true, reason = verdict, pinned = false,
        final_n = NULL, final_loss = NULL, cause = 'operator', grounds = NULL, mendable = NULL
    FROM unnest(before) AS was
    WHERE s.forecaster = name AND s.series = was.series;

    RETURN QUERY SELECT * FROM skill._log_override('retire', name, before, reason);
END
$$;

COMMENT ON FUNCTION skill.retire_source IS
'Retires and unpins a source, everywhere or on one series, until it is reinstated.';

REVOKE ALL ON FUNCTION skill.retire_source FROM public;
