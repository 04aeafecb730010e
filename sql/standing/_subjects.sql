CREATE OR REPLACE VIEW skill._subjects AS
WITH mentions AS (
    SELECT
        forecaster COLLATE "C" AS forecaster,
        '' AS series,
        min(forecast_at) AS first_open
    FROM skill._open_rows
    WHERE isfinite(forecast_at) AND NOT is_answered
    GROUP BY forecaster COLLATE "C"
    UNION ALL
    SELECT
        forecaster COLLATE "C" AS forecaster,
        '' AS series,
        NULL AS first_open
    FROM skill._forecasts()
    GROUP BY forecaster COLLATE "C"
    UNION ALL
    SELECT DISTINCT
        forecaster,
        series,
        NULL::timestamptz AS first_open
    FROM skill.series_forecast
    UNION ALL
    SELECT
        forecaster,
        series,
        NULL AS first_open
    FROM skill._standing
    UNION ALL
    SELECT
        v.newest AS forecaster,
        s.series,
        NULL AS first_open
    FROM skill._standing AS s
    INNER JOIN skill._versions AS v ON s.forecaster = v.forecaster
),

subjects AS (
    SELECT
        forecaster,
        series,
        min(first_open) AS first_open
    FROM mentions
    GROUP BY forecaster, series
)

SELECT
    subjects.forecaster,
    subjects.series,
    timestamptz_send(coalesce(subjects.first_open, 'infinity')) AS first_open,
    s.standing,
    coalesce(s.reason, source.retired_because) AS reason,
    coalesce(s.final, source.retired_because IS NOT NULL) AS final,
    coalesce(s.pinned, source.pinned, FALSE) AS pinned,
    coalesce(s.window_fired, FALSE) AS window_fired,
    s.final_n,
    s.final_loss,
    coalesce(source.kind = 'reference', FALSE) AS is_reference,
    coalesce(s.reinstated, FALSE) AS reinstated,
    source.replaces IS NOT NULL AS is_successor
FROM subjects
LEFT JOIN skill._standing AS s
    ON subjects.forecaster = s.forecaster AND subjects.series = s.series
LEFT JOIN skill.source ON subjects.forecaster = source.forecaster
WHERE (SELECT skill._require_all_rows(current_user))
    -- An earlier release may have judged a longer name, if it compressed well.
    AND (skill._is_named(subjects.forecaster) OR subjects.series <> '' OR s.standing IS NOT NULL);

COMMENT ON VIEW skill._subjects IS
'All that a check judges, with its state so far. An empty series stands for the questions.';
