CREATE OR REPLACE VIEW skill._repeated_instants AS
WITH keyed AS NOT MATERIALIZED (
    SELECT
        forecaster,
        question_id,
        probability,
        outcome,
        forecast_at,
        skill._instant_key(forecaster, question_id, forecast_at) AS instant
    FROM skill._forecasts()
    WHERE question_id IS NOT NULL AND (is_resolved OR is_open) AND NOT is_void AND NOT is_choice
),

-- One sort of bare integers clears most tables. skill._rows_per_answer explains the FILTER.
repeats AS (
    SELECT count(*) - count(DISTINCT instant) FILTER (WHERE question_id IS NOT NULL) AS n
    FROM keyed
    WHERE (SELECT skill._rows_per_answer() > 1)
),

ambiguous AS MATERIALIZED (
    SELECT instant FROM keyed
    WHERE (SELECT r.n >= 2 FROM repeats AS r)
    GROUP BY instant
    -- Rows with a day or no time at all may be updates, unless their outcomes differ too.
    HAVING min(probability) <> max(probability)
        AND (
            bool_or(outcome) <> bool_and(outcome)
            OR timezone((SELECT skill._zone()), max(forecast_at))::time <> '00:00'
        )
),

sources AS (
    SELECT
        keyed.forecaster,
        count(DISTINCT keyed.question_id) AS questions,
        count(DISTINCT keyed.question_id) FILTER (WHERE a.instant IS NOT NULL) AS affected
    FROM keyed
    LEFT JOIN ambiguous AS a ON keyed.instant = a.instant
    WHERE (SELECT count(*) >= 2 FROM ambiguous)
    GROUP BY keyed.forecaster
)

SELECT
    affected AS amount,
    format('%s (%s of %s questions)', skill._visible(forecaster), affected, questions) AS finding
FROM sources
WHERE skill._is_named(forecaster) AND affected >= least(10, greatest(2, questions / 5.0));

COMMENT ON VIEW skill._repeated_instants IS
'Questions with several probabilities from one source at one instant, if it has many such.';
