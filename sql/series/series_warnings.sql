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
AS $$
    WITH copies AS (
        SELECT format('%s on %s (equal in all %s rows)',
            skill._visible(forecaster), skill._visible(f.series), count(*)) AS finding
        FROM skill.series_forecast AS f
        WHERE actual IS NOT NULL AND f.horizon = coalesce(series_warnings.horizon, f.horizon)
            AND skill._in_slice(target_at, f.series, since, until, series_warnings.series)
        GROUP BY forecaster, f.series
        HAVING bool_and(last_observed = actual) AND min(actual) <> max(actual)
    )
    SELECT
        'last_observed_copies_actual',
        skill._first_five(array_agg(finding ORDER BY finding COLLATE "C"))
            || '; the random walk then knows the answer: store the last value known at forecast_at'
    FROM copies
    HAVING count(*) > 0
$$;

COMMENT ON FUNCTION skill.series_warnings IS
'What could mislead a reader of skill.series_leaderboard_for, for all series or for one.';
