CREATE OR REPLACE FUNCTION skill._ranked_rows(
    reference text DEFAULT NULL,
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    shortcut skill._shortcut DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    apart_by text DEFAULT NULL,
    with_choices boolean DEFAULT TRUE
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
    reference_loss float8,
    fresh boolean,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        r.row_serial, r.forecaster, r.question_id, r.topic, r.probability, r.outcome,
        r.forecast_at, r.resolved_at, r.loss, 1 - r.time_covered, r.reference_loss,
        skill._is_fresh(
            coalesce(r.resolved_at, r.forecast_at), r.row_serial,
            s.reinstated, s.fresh_after, s.fresh_after_row),
        r.choice
    FROM (
        SELECT
            row_serial, forecaster, question_id, topic, probability, outcome, forecast_at,
            resolved_at, time_covered * loss AS loss, time_covered, NULL::float8 AS reference_loss,
            choice, FALSE AS under_known
        FROM skill._scored(forecast, lead_days, shortcut, choices => FALSE)
        UNION ALL
        SELECT
            row_serial, forecaster, question_id, topic, probability, outcome, forecast_at,
            resolved_at,
            skill._ranked_loss(
                time_covered * loss, 1 - time_covered, (1 - time_covered) * outcome::integer,
                known_rate),
            time_covered, skill.brier_loss(known_rate, outcome), NULL, TRUE
        FROM skill._known_rates(forecast, lead_days, shortcut)
        UNION ALL
        SELECT
            row_serial, forecaster, question_id, topic, probability, NULL, forecast_at,
            resolved_at, time_covered * loss + (1 - time_covered) * reference_loss, time_covered,
            reference_loss, choice, NULL
        FROM skill._referenced_choices(
            reference, forecast, lead_days, since, until, only_topic, apart_by)
        WHERE with_choices
    ) AS r
    -- On the whole key, not on is_series, so that the planner drops the join if nobody reads fresh.
    LEFT JOIN skill._fresh_starts AS s ON s.forecaster = r.forecaster AND s.series = ''
    -- Asked inside each branch, this would cost every row two more steps of the plan.
    WHERE (under_known IS NULL OR under_known
            = (coalesce(reference, (SELECT p.reference FROM skill.policy AS p)) = 'known'))
        AND skill._in_slice(r.resolved_at, r.topic, since, until, only_topic)
$$;

COMMENT ON FUNCTION skill._ranked_rows IS
'The scored rows of a slice that this reference, or the policy''s, can rank. A choice question, and
any under known, comes with its reference''s loss. The others'' follows from a rate, and their loss
leaves out the gap in time_covered: see skill._ranked_loss.';
