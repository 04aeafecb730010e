CREATE OR REPLACE VIEW skill._repeated_instants AS
WITH instants AS (
    SELECT
        forecaster,
        question_id,
        -- Rows with a day or no time at all may be updates, unless their outcomes differ too.
        min(probability) <> max(probability) AND (
            (bool_or(outcome) AND NOT bool_and(outcome)) OR (forecast_at IS NOT NULL AND (
                SELECT c.type <> 'date'
                FROM skill._host_columns(to_regclass(skill._bound('table'))) AS c
                WHERE c.name = skill._bound('forecast_at')
            ))
        ) AS is_ambiguous
    FROM skill._forecasts()
    WHERE (is_resolved OR is_open) AND NOT is_void AND question_id IS NOT NULL
    GROUP BY forecaster, question_id, forecast_at
),

sources AS (
    SELECT
        forecaster,
        count(DISTINCT question_id) AS questions,
        count(DISTINCT question_id) FILTER (WHERE is_ambiguous) AS ambiguous
    FROM instants
    GROUP BY forecaster
)

SELECT
    ambiguous AS amount,
    format('%s (%s of %s questions)', forecaster, ambiguous, questions) AS finding
FROM sources
WHERE skill._is_named(forecaster) AND ambiguous >= least(10, greatest(2, questions / 5.0));

COMMENT ON VIEW skill._repeated_instants IS
'Questions with several probabilities from one source at one instant, if it has many such.';
