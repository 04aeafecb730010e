CREATE OR REPLACE FUNCTION skill._scored(
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    shortcut skill._shortcut DEFAULT NULL,
    choices boolean DEFAULT NULL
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
    loss float8,
    time_covered float8,
    updates bigint,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at, loss, time_covered, updates, choice
    FROM (
        SELECT
            row_serial, row_label, forecaster, question_id, topic, probability, outcome,
            forecast_at, resolved_at, loss, stands_until - stands_from AS time_covered,
            coalesce((choice).host_rows, 1)::bigint AS updates, choice, FALSE AS averaged
        FROM skill._counted(forecast, lead_days, shortcut, choices)
        UNION ALL
        SELECT *, TRUE FROM skill._averaged(choices)
    ) AS either
    -- Asked inside each branch, this would cost every row another step of the plan.
    WHERE averaged = (
        coalesce(forecast, (SELECT p.forecast FROM skill.policy AS p)) = 'average'
        -- Where each answer is one forecast, that is its mean.
        AND NOT skill._all_alone((shortcut).repeated, choices))
$$;

COMMENT ON FUNCTION skill._scored IS
'skill._counted as one row for each source and question. A NULL argument means the policy''s.';
