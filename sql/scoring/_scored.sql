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
    FROM skill._faultless(forecast, repeated)
    WHERE counts
$$;

COMMENT ON FUNCTION skill._scored IS
'Which forecast counts, and its loss: skill.scored, with the arguments of skill._faultless. Every
rank, analysis and verdict starts here.';
