CREATE OR REPLACE FUNCTION skill._known_choices(forecast text, lead_days integer)
RETURNS TABLE (
    row_serial numeric,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    forecast_at timestamptz,
    resolved_at timestamptz,
    loss float8,
    time_covered float8,
    reference_loss float8,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- The events are those of skill._known_rates. Every option's count starts at 1.
    WITH events AS (
        SELECT s.*, event.*, 1 + count(*) FILTER (WHERE event.resolves) OVER (
            PARTITION BY s.forecaster COLLATE "C", (s.choice).answer
            ORDER BY event.at, event.resolves ROWS UNBOUNDED PRECEDING
        ) AS alike
        FROM
            skill._scored(forecast, lead_days, choices => TRUE) AS s,
            LATERAL (VALUES (s.forecast_at, FALSE), (s.resolved_at, TRUE)) AS event (at, resolves)
        WHERE isfinite(event.at)
    ),
    rated AS (
        -- A count that rises to c adds 2c - 1 to the sum of squares.
        SELECT *, skill._family_loss(
            alike,
            (choice).options + sum(resolves::integer) OVER so_far,
            (choice).options + sum(resolves::integer * (2 * alike - 1)::float8) OVER so_far
        ) AS reference_loss
        FROM events
        WINDOW so_far AS (
            PARTITION BY forecaster COLLATE "C", (choice).family
            ORDER BY at, resolves ROWS UNBOUNDED PRECEDING)
    )
    SELECT
        row_serial, forecaster, question_id, topic, probability, forecast_at, resolved_at,
        loss, time_covered, reference_loss, choice
    FROM rated
    WHERE NOT resolves
$$;

COMMENT ON FUNCTION skill._known_choices IS
'Scored choice questions that have a forecast time, with the loss of the rates that their source
knew by then.';
