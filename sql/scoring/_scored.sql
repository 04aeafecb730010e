CREATE OR REPLACE FUNCTION skill._scored(
    forecast text DEFAULT NULL, repeated bigint[] DEFAULT NULL
)
RETURNS TABLE (
    row_serial numeric,
    row_label text,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    forecast_at timestamptz,
    resolved_at timestamptz,
    loss float8
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at, skill.brier_loss(probability, outcome)
    FROM (
        -- A source's only forecast on a question counts, with no choosing.
        SELECT
            row_serial, row_label, forecaster, question_id, topic, probability, outcome,
            forecast_at, resolved_at
        FROM skill._resolved
        WHERE num_nulls(fault) <> 0 AND repeated IS NOT NULL AND (
            repeated = '{}'
            OR (skill._answer_key(forecaster, question_id) = ANY (repeated)) IS NOT TRUE)
        UNION ALL
        SELECT
            row_serial, row_label, forecaster, question_id, topic, probability, outcome,
            forecast_at, resolved_at
        FROM skill._faultless(forecast, only_keys => repeated)
        -- Even on no rows, its window would keep the whole query from running in parallel.
        WHERE counts AND repeated IS DISTINCT FROM '{}'
    ) AS counted
$$;

COMMENT ON FUNCTION skill._scored IS
'Which forecast counts, and its loss: every rank, analysis and verdict starts here. Passing
skill._repeated_keys() as a constant gives the same rows, faster if all of them are wanted.';
