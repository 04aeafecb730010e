CREATE OR REPLACE VIEW skill._repeated_instants AS
WITH said AS NOT MATERIALIZED (
    SELECT * FROM skill._host_rows() -- noqa: AM04
    WHERE question_id IS NOT NULL AND (is_resolved OR is_open) AND NOT is_void AND NOT is_choice
),

-- One sort of bare integers clears most tables. The FILTER changes no count: without it,
-- PostgreSQL 18 sorts whole rows.
repeats AS (
    SELECT
        count(*) - count(DISTINCT hashfloat8extended(
            coalesce(date_part('epoch', forecast_at), 0),
            hashtextextended(question_id, hashtextextended(coalesce(forecaster, ''), 0))
        )) FILTER (WHERE question_id IS NOT NULL) AS n
    FROM said
),

instants AS (
    SELECT
        forecaster,
        question_id,
        -- Rows with a day or no time at all may be updates, unless their outcomes differ too.
        min(probability) <> max(probability) AND (
            bool_or(outcome) <> bool_and(outcome)
            OR timezone((SELECT skill._zone()), forecast_at)::time <> '00:00'
        ) AS is_ambiguous
    FROM said
    WHERE (SELECT r.n >= 2 FROM repeats AS r)
    GROUP BY forecaster, question_id, forecast_at
),

sources AS (
    SELECT
        forecaster,
        count(DISTINCT question_id) AS questions,
        count(DISTINCT question_id) FILTER (WHERE is_ambiguous) AS affected
    FROM instants
    GROUP BY forecaster
)

SELECT
    affected AS amount,
    format('%s (%s of %s questions)', skill._visible(forecaster), affected, questions) AS finding
FROM sources
WHERE skill._is_named(forecaster) AND affected >= least(10, greatest(2, questions / 5.0));

COMMENT ON VIEW skill._repeated_instants IS
'Questions with several probabilities from one source at one instant, if it has many such.';
