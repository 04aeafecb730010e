CREATE OR REPLACE FUNCTION skill._known_rates(
    forecast text, lead_days integer, shortcut skill._shortcut
)
RETURNS TABLE (
    row_serial numeric,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    forecast_at timestamptz,
    resolved_at timestamptz,
    loss float8,
    time_covered float8,
    known_rate float8
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- A question is two events: it is forecast, and later it is resolved. In time order, a running
    -- count of resolutions is what the source knew. At the same instant the forecast comes first.
    WITH events AS (
        SELECT
            s.*,
            event.resolves,
            (count(*) FILTER (WHERE event.resolves AND s.outcome) OVER so_far + 1)::float8
            / (count(*) FILTER (WHERE event.resolves) OVER so_far + 2) AS known_rate
        FROM
            skill._scored(forecast, lead_days, shortcut, choices => FALSE) AS s,
            LATERAL (VALUES (s.forecast_at, FALSE), (s.resolved_at, TRUE)) AS event (at, resolves)
        WHERE isfinite(event.at)
        WINDOW so_far AS (
            PARTITION BY s.forecaster ORDER BY event.at, event.resolves ROWS UNBOUNDED PRECEDING
        )
    )
    SELECT
        row_serial, forecaster, question_id, topic, probability, outcome, forecast_at, resolved_at,
        loss, time_covered, known_rate
    FROM events
    WHERE NOT resolves
$$;

COMMENT ON FUNCTION skill._known_rates IS
'Scored yes/no rows that have a forecast time, with the base rate that their source knew by then.';
