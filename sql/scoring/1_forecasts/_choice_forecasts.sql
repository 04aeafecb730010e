CREATE OR REPLACE VIEW skill._choice_forecasts AS
WITH answers AS (
    SELECT
        question,
        question_id,
        forecaster,
        CASE
            WHEN bool_or(fault = 'bad_sum') AND count(*) > 1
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
    f.probability,
    f.fault,
    f.row_serial,
    f.row_label,
    f.status,
    f.is_open,
    f.outcome,
    f.topic,
    f.event,
    f.opened_at,
    f.closes_at,
    f.answered_at,
    f.resolved_at,
    f.options,
    f.probabilities,
    f.outcomes,
    f.row_keys,
    f.total,
    f.squares,
    f.winners,
    f.ruled_out
FROM answers AS a, unnest(a.forecasts) AS f;

COMMENT ON VIEW skill._choice_forecasts IS
'skill._choice_instants as whole forecasts. options and probabilities begin with those of its own
rows, and go on with any that still stand from earlier ones.';
