CREATE OR REPLACE FUNCTION skill._faultless(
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
    fate text,
    question_key text,
    stands_from float8,
    stands_until float8,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at,
        -- The latest forecast has no row of its question after it, and the first none before it.
        -- A NULL question equals nothing, which makes such a row a question of its own.
        CASE WHEN question_id = lead(question_id, (
            SELECT CASE coalesce(_faultless.forecast, p.forecast) WHEN 'latest' THEN 1 ELSE -1 END
            FROM skill.policy AS p
        )) OVER in_order THEN 'superseded' ELSE 'scored' END,
        NULL::text, 0::float8, 1::float8, choice
    FROM skill._resolved
    -- "fault IS NULL", in a form that the planner expects most rows to pass rather than 0.5%.
    WHERE num_nulls(fault) <> 0 AND (choices IS NULL OR is_choice = choices)
        AND (is_choice OR NOT skill._is_alone(forecaster, question_id, (shortcut).repeated))
        AND CASE
            WHEN (shortcut).finalists IS NULL OR is_choice OR question_id IS NULL THEN TRUE
            ELSE skill._instant_key(forecaster, question_id, coalesce(forecast_at, '-infinity'))
                = ANY ((shortcut).finalists)
        END
        AND NOT skill._goes_by_time(coalesce(forecast, (SELECT p.forecast FROM skill.policy AS p)))
    WINDOW in_order AS (
        PARTITION BY forecaster
        ORDER BY
            question_id COLLATE "C", forecast_at NULLS FIRST, row_serial, row_label COLLATE "C",
            probability, outcome, resolved_at
        ROWS CURRENT ROW
    )
    UNION ALL
    SELECT * FROM skill._timed_rows(forecast, lead_days, choices)
    WHERE num_nulls(shortcut) = 1
        AND skill._goes_by_time(coalesce(forecast, (SELECT p.forecast FROM skill.policy AS p)))
    UNION ALL
    SELECT * FROM (
        SELECT
            row_serial, row_label, forecaster, question_id, topic, probability, outcome,
            forecast_at, resolved_at, fate, question_key, stands_from, stands_until, choice
        FROM skill._spans(forecast, lead_days, choices, (shortcut).repeated)
        -- This spares planning it where it is not wanted.
        OFFSET 0
    ) AS timed
    WHERE num_nulls(shortcut) = 0 AND skill._goes_by_time(forecast)
$$;

COMMENT ON FUNCTION skill._faultless IS
'Resolved rows without a fault. fate is scored for the last that counts on its question, updated for
those that counted before it, and else the reason. Only under "average" does a row stand for less
than the whole life, from 0 to 1, and have a question_key, which a row without a question has too.
Under "latest" and "first", a shortcut leaves out rows that need no choosing, or cannot be chosen.';
