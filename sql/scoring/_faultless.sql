CREATE OR REPLACE FUNCTION skill._faultless(
    forecast text DEFAULT NULL, only_keys bigint[] DEFAULT NULL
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
    counts boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at,
        -- The latest forecast has no row of its question after it, and the first none before it.
        -- A NULL question equals nothing, which makes such a row a question of its own.
        (question_id = lead(question_id, (
            SELECT CASE coalesce(_faultless.forecast, p.forecast) WHEN 'latest' THEN 1 ELSE -1 END
            FROM skill.policy AS p
        )) OVER in_order) IS NOT TRUE
    FROM skill._resolved
    -- "fault IS NULL", in a form that the planner expects most rows to pass rather than 0.5%.
    WHERE num_nulls(fault) <> 0
        AND (only_keys IS NULL OR skill._answer_key(forecaster, question_id) = ANY (only_keys))
    WINDOW in_order AS (
        PARTITION BY forecaster
        ORDER BY
            question_id COLLATE "C", forecast_at NULLS FIRST, row_serial, row_label COLLATE "C",
            probability, outcome, resolved_at
        ROWS CURRENT ROW
    )
$$;

COMMENT ON FUNCTION skill._faultless IS
'Resolved rows without a fault, and whether each counts under "latest", "first" or the policy.';
