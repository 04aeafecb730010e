CREATE OR REPLACE FUNCTION skill._ranked_rows(
    reference text DEFAULT NULL,
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    repeated bigint[] DEFAULT NULL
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
    gap float8,
    known_loss float8,
    fresh boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        r.row_serial, r.forecaster, r.question_id, r.topic, r.probability, r.outcome,
        r.forecast_at, r.resolved_at, r.loss, 1 - r.time_covered, r.known_loss,
        coalesce(
            coalesce(r.resolved_at, r.forecast_at) > s.fresh_after,
            r.row_serial > s.fresh_after_row,
            s.forecaster IS NULL)
    FROM (
        SELECT
            row_serial, forecaster, question_id, topic, probability, outcome, forecast_at,
            resolved_at, time_covered * loss AS loss, time_covered, NULL::float8 AS known_loss,
            FALSE AS under_known
        FROM skill._scored(forecast, lead_days, repeated)
        UNION ALL
        SELECT
            row_serial, forecaster, question_id, topic, probability, outcome, forecast_at,
            resolved_at,
            skill._ranked_loss(
                time_covered * loss, 1 - time_covered, (1 - time_covered) * outcome::integer,
                known_rate),
            time_covered, skill.brier_loss(known_rate, outcome), TRUE
        FROM skill._known_rates(forecast, lead_days, repeated)
    ) AS r
    -- On the whole key, not on is_series, so that the planner drops the join if nobody reads fresh.
    LEFT JOIN skill._standing AS s ON s.forecaster = r.forecaster AND s.series = '' AND s.reinstated
    -- Asked inside each branch, this would cost every row two more steps of the plan.
    WHERE under_known = (coalesce(reference, (SELECT p.reference FROM skill.policy AS p)) = 'known')
$$;

COMMENT ON FUNCTION skill._ranked_rows IS
'The scored rows that this reference, or the policy''s, can rank. known_loss costs a sort, and is
NULL under the others, where loss leaves out the gap in time_covered: see skill._ranked_loss. A row
is fresh unless it dates from before its source was reinstated.';
