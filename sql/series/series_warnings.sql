CREATE OR REPLACE FUNCTION skill.series_warnings(
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    series_error text DEFAULT NULL,
    min_questions integer DEFAULT NULL,
    series text DEFAULT NULL
)
RETURNS TABLE (warning text, detail text)
LANGUAGE sql STABLE
SET jit = off
AS $$
    WITH slice AS NOT MATERIALIZED (
        SELECT * FROM skill._series_rows(series_error) AS r
        WHERE r.actual IS NOT NULL
            AND (series_warnings.horizon IS NULL OR r.horizon = series_warnings.horizon)
            AND skill._in_slice(r.target_at, r.series, since, until, series_warnings.series)
    ),
    ranked AS NOT MATERIALIZED (
        SELECT * FROM slice
        WHERE fault IS NULL AND (forecaster, series) IN (
            SELECT forecaster, series
            FROM skill.series_leaderboard_for(horizon => series_warnings.horizon,
                since => since, until => until, series_error => series_error,
                min_questions => min_questions))
    ),
    -- All forecasts of one target are divided by the same actual.
    targets AS (
        SELECT
            forecaster, series, target_at, sum(error) AS error, sum(naive_error) AS naive_error,
            sum(sum(error)) OVER model AS all_error,
            sum(sum(naive_error)) OVER model AS all_naive_error,
            count(*) OVER model - 1 AS others
        FROM ranked
        WHERE coalesce(series_error, (SELECT p.series_error FROM skill.policy AS p)) = 'mape'
        GROUP BY forecaster, series, target_at
        WINDOW model AS (PARTITION BY forecaster, series)
    ),
    covered AS (
        SELECT series, forecaster, array_agg(DISTINCT horizon) AS horizons
        FROM ranked
        GROUP BY series, forecaster
    ),
    findings (position, warning, advice, finding) AS (
        SELECT
            1, 'zero_actuals', 'MAPE leaves out rows whose actual is 0: try --error mae',
            format('%s (%s of %s rows left out)', skill._visible(series),
                count(*) FILTER (WHERE fault = 'zero_actual'), count(*))
        FROM slice
        GROUP BY series
        HAVING count(*) FILTER (WHERE fault = 'zero_actual') >= count(*) / 10.0
        UNION ALL
        SELECT
            2, 'one_row_decides', 'MAPE swells where an actual is near 0: try --error mae',
            format('%s on %s (skill %s without %s)',
                skill._visible(forecaster), skill._visible(series),
                coalesce(to_char(
                    skill.skill_score(all_error - error, all_naive_error - naive_error),
                    'FMS9999999990.000'), 'undefined'),
                to_char(timezone('UTC', target_at), 'YYYY-MM-DD HH24:MI "UTC"'))
        FROM targets
        -- More than all the other targets together, and than ten times their mean.
        WHERE others >= 2 AND (error + naive_error) * least(1, others / 10.0)
            > all_error + all_naive_error - error - naive_error
        UNION ALL
        SELECT
            3, 'different_horizons', 'skill depends on the horizon: compare models at one',
            format('%s (%s)', skill._visible(series), coalesce('try --horizon ' || (
                SELECT min(h) FROM (
                    SELECT unnest(c.horizons) AS h FROM covered AS c WHERE c.series = covered.series
                ) AS each GROUP BY h HAVING count(*) > 1 ORDER BY count(*) DESC, h LIMIT 1
            ), 'no two models share one'))
        FROM covered
        GROUP BY series
        HAVING count(DISTINCT horizons) > 1
        UNION ALL
        SELECT
            4, 'last_observed_copies_actual',
            'the random walk then makes no error: store the last value known at forecast_at',
            format('%s on %s (equal in all %s rows)',
                skill._visible(forecaster), skill._visible(series), count(*))
        FROM slice
        GROUP BY forecaster, series
        HAVING bool_and(last_observed = actual) AND min(actual) <> max(actual)
        UNION ALL
        SELECT
            5, 'last_observed_varies', 'it should be the one last value known at forecast_at',
            format('%s on %s (origins with several: %s)',
                skill._visible(forecaster), skill._visible(series), count(*))
        FROM (
            SELECT forecaster, series FROM slice
            GROUP BY forecaster, series, forecast_at
            HAVING min(last_observed) <> max(last_observed)
        ) AS origins
        GROUP BY forecaster, series
    )
    SELECT
        warning,
        skill._first_five(array_agg(finding ORDER BY finding COLLATE "C")) || '; ' || advice
    FROM findings
    GROUP BY position, warning, advice
    ORDER BY position
$$;

COMMENT ON FUNCTION skill.series_warnings IS
'What could mislead a reader of skill.series_leaderboard_for, for all series or for one.';
