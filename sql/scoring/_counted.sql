CREATE OR REPLACE FUNCTION skill._counted(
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
    is_last boolean,
    question_key text,
    stands_from float8,
    stands_until float8,
    share float8,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at, coalesce((choice).loss, skill.brier_loss(probability, outcome)),
        fate = 'scored', question_key, stands_from, stands_until,
        -- A microsecond of a life that runs to the year 9999 would round to no weight at all.
        greatest(stands_until - stands_from, 1e-18), choice
    FROM (
        -- A source's only forecast on a question counts, with no choosing.
        SELECT
            row_serial, row_label, forecaster, question_id, topic, probability, outcome,
            forecast_at, resolved_at, 'scored'::text AS fate, NULL::text AS question_key,
            0::float8 AS stands_from, 1::float8 AS stands_until, choice
        FROM skill._resolved
        WHERE num_nulls(own_fault) <> 0 AND NOT is_choice AND choices IS NOT TRUE
            AND NOT skill._goes_by_time(forecast)
            AND skill._is_alone(forecaster, question_id, (shortcut).repeated)
        UNION ALL
        SELECT * FROM skill._faultless(forecast, lead_days, shortcut, choices)
        -- In this form, the planner expects many rows to pass, and so hashes rather than sorts.
        WHERE CASE WHEN fate IN ('scored', 'updated') THEN TRUE END
            -- Even on no rows, its window would keep the whole query from running in parallel.
            AND (skill._goes_by_time(forecast)
                OR NOT skill._all_alone((shortcut).repeated, choices))
    ) AS counted
$$;

COMMENT ON FUNCTION skill._counted IS
'Which forecasts count, with their loss and their share of the question: every rank, analysis and
verdict starts here. With all of its arguments given as constants, the shortcut gives the same rows,
faster if all are wanted. choices keeps only choice questions, or if false only yes/no ones.';
