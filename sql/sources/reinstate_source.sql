CREATE OR REPLACE FUNCTION skill.reinstate_source(
    forecaster text, reason text, series text DEFAULT NULL
)
RETURNS SETOF skill.standing_history
LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    name constant text := forecaster;
    standings skill._standing[] := skill._begin_override(name, series, reason);
    retired skill._standing[] := (
        SELECT array_agg(s) FROM unnest(standings) AS s WHERE s.standing = 'retired');
    has_times boolean := num_nonnulls(skill._bound('forecast_at'), skill._bound('resolved_at')) > 0;
BEGIN
    UPDATE skill._source AS s SET retired_because = NULL
    WHERE s.forecaster = name AND s.retired_because IS NOT NULL AND series IS NULL;
    IF retired IS NULL AND NOT FOUND THEN
        RAISE '"%" is not retired, so there is nothing to reinstate', name USING ERRCODE = 'FS004';
    END IF;

    -- The fresh record begins where the scored one ends. A row dated next year cannot delay it.
    WITH scored AS (
        SELECT was.series, coalesce(r.due_at, r.forecast_at) AS at, r.row_serial
        FROM unnest(retired) AS was, skill._answers(sources => ARRAY[name]) AS r
        WHERE NOT was.is_series AND r.loss IS NOT NULL
        UNION ALL
        SELECT r.series, r.forecast_at, NULL
        FROM skill.series_scored AS r WHERE r.forecaster = name
    ),
    ends AS (
        SELECT
            was.series,
            coalesce(
                max(at) FILTER (WHERE at < now() + interval '1 day'),
                CASE WHEN count(scored.series) > 0 AND has_times THEN '-infinity'::timestamptz END
            ) AS at,
            max(row_serial) AS row_serial
        FROM unnest(retired) AS was
        LEFT JOIN scored ON scored.series = was.series
        GROUP BY was.series
    )
    UPDATE skill._standing AS s
    SET standing = 'unranked', final = false, window_fired = false, member_n = 0,
        reason = format(
            'An operator reinstated it (%s). No check has judged it since.',
            reinstate_source.reason),
        fresh_after = ends.at, fresh_after_row = ends.row_serial, n = 0, merit = 0, log_weight = 0,
        copy_group = NULL, final_n = NULL, final_loss = NULL, skill = NULL, skill_low = NULL,
        skill_high = NULL, window_skill = NULL, window_low = NULL, window_high = NULL,
        evidence = NULL, cause = NULL, grounds = NULL, mendable = NULL
    FROM ends
    WHERE s.forecaster = name AND s.series = ends.series;

    IF NOT (has_times OR skill._has_serial_key())
        AND EXISTS (SELECT FROM unnest(retired) WHERE NOT is_series)
    THEN
        RAISE WARNING 'Its old questions still count, so a check may retire it again: telling them '
            'from new ones needs forecast_at, resolved_at or a numeric row_key to be bound.';
    END IF;
    RETURN QUERY
    SELECT * FROM skill._log_override('reinstate', name, coalesce(retired, standings), reason);
END
$$;

COMMENT ON FUNCTION skill.reinstate_source IS
'Gives a source a fresh record for decisions wherever it is retired, or on one series.';

REVOKE ALL ON FUNCTION skill.reinstate_source FROM public;
