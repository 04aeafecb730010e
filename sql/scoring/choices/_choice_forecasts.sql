CREATE OR REPLACE VIEW skill._choice_forecasts AS
WITH answers AS (
    SELECT
        question,
        question_id,
        forecaster,
        CASE
            WHEN bool_or(reason = 'bad_sum') AND count(*) > 1
                THEN skill._completed(array_agg(i))
            ELSE array_agg(i)
        END AS forecasts
    FROM skill._choice_instants AS i
    GROUP BY question, question_id, forecaster
)

SELECT
    a.question,
    a.question_id,
    a.forecaster,
    f.forecast_at,
    f.withdrawn_at,
    NULL::float8 AS probability,
    f.reason,
    (
        f.reason IN ('unattributed', 'long_name', 'no_probability', 'bad_probability')
    ) IS NOT TRUE AS is_sound,
    f.row_serial,
    f.row_label,
    f.is_open,
    NULL::boolean AS outcome,
    f.topic,
    f.event,
    f.question_weight,
    f.opened_at,
    f.closes_at,
    f.answered_at,
    f.resolved_at,
    TRUE AS is_choice,
    (
        f.options, f.probabilities, f.total, f.squares, f.outcomes, f.row_keys, f.winners,
        f.ruled_out
    )::skill._choice AS choice
FROM answers AS a, unnest(a.forecasts) AS f;

COMMENT ON VIEW skill._choice_forecasts IS
'skill._choice_instants as whole forecasts, in the form of skill._forecasts.';
