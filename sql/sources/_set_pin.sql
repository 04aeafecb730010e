CREATE OR REPLACE FUNCTION skill._set_pin(name text, only_series text, reason text, pin boolean)
RETURNS SETOF skill.standing_history
LANGUAGE plpgsql
AS $$
DECLARE
    before skill._standing[] := skill._begin_override(name, only_series, reason);
    successor text := (SELECT newest FROM skill._versions WHERE forecaster = name AND age > 0);
    earlier text;
BEGIN
    IF pin AND successor IS NOT NULL THEN
        RAISE '"%" has been replaced by "%"', name, successor
        USING ERRCODE = 'FS004', HINT = 'Pin that one.';
    END IF;
    UPDATE skill._source SET pinned = pin WHERE forecaster = name AND only_series IS NULL;
    UPDATE skill._standing SET pinned = pin
    WHERE forecaster = name AND series = coalesce(only_series, series);
    IF pin AND before IS NULL THEN
        RAISE NOTICE 'It has no forecast yet. It joins at the first check after it has one.';
    END IF;

    RETURN QUERY SELECT * FROM skill._log_override(
        CASE WHEN pin THEN 'pin' ELSE 'unpin' END, name, before, reason);

    -- A pin that it inherited lies on an earlier version.
    FOR earlier IN
        SELECT DISTINCT forecaster
        FROM skill._versions INNER JOIN skill._standing USING (forecaster)
        WHERE NOT pin AND newest = name AND age > 0
            AND pinned AND series = coalesce(only_series, series)
        ORDER BY 1
    LOOP
        RETURN QUERY SELECT * FROM skill._set_pin(earlier, only_series, reason, pin);
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._set_pin IS 'Pins or unpins a source, and logs it.';

REVOKE ALL ON FUNCTION skill._set_pin FROM public;
