CREATE OR REPLACE VIEW skill.series_scores AS
WITH models AS (
    SELECT
        forecaster,
        series,
        count(*) FILTER (WHERE counts) AS n,
        avg(error) FILTER (WHERE counts) AS error,
        avg(naive_error) FILTER (WHERE counts) AS naive_error,
        skill.skill_score(
            avg(error) FILTER (WHERE counts), avg(naive_error) FILTER (WHERE counts)
        ) AS skill,
        skill._series_margin(
            array_agg(forecast_at) FILTER (WHERE counts),
            array_agg(error) FILTER (WHERE counts),
            array_agg(naive_error) FILTER (WHERE counts),
            max(target_at - forecast_at) FILTER (WHERE counts)
        ) AS margin,
        count(*) FILTER (WHERE is_over AND NOT counts) AS excluded,
        count(*) FILTER (WHERE NOT is_over) AS open
    FROM skill._series_rows()
    GROUP BY series, forecaster
)

SELECT
    forecaster,
    series,
    n,
    error,
    naive_error,
    skill,
    skill._beats_naive(skill, skill - margin) AS beats_naive,
    excluded,
    open
FROM models;

COMMENT ON VIEW skill.series_scores IS
'Every model on every series, at all its horizons and however few its rows. Live.';
COMMENT ON COLUMN skill.series_scores.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_scores.series IS 'The series.';
COMMENT ON COLUMN skill.series_scores.n IS 'Scored rows.';
COMMENT ON COLUMN skill.series_scores.error IS 'Its mean error, of the policy''s kind.';
COMMENT ON COLUMN skill.series_scores.naive_error IS 'The random walk''s, on the same rows.';
COMMENT ON COLUMN skill.series_scores.skill IS '1 - error / naive_error; NULL if that is 0.';
COMMENT ON COLUMN skill.series_scores.beats_naive IS 'Whether the interval of skill is above zero.';
COMMENT ON COLUMN skill.series_scores.excluded IS 'Its rows in skill.series_excluded.';
COMMENT ON COLUMN skill.series_scores.open IS 'Rows that may still get an actual.';
