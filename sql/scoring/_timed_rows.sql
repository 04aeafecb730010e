CREATE OR REPLACE FUNCTION skill._timed_rows(forecast text, lead_days integer, choices boolean)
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
-- Inlined, it would be planned for every query, whatever the policy.
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'forecast', forecast, 'lead_days', lead_days)));
    shortcut skill._shortcut := (SELECT skill._find_shortcut(policy.forecast));
    kind boolean := coalesce(choices, nullif(skill._has_choices(), TRUE));
BEGIN
    RETURN QUERY
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at, fate, question_key, stands_from, stands_until, choice
    FROM skill._spans(policy.forecast, policy.lead_days, kind, shortcut.repeated);
END
$$;

COMMENT ON FUNCTION skill._timed_rows IS
'skill._spans under "average" and "lead", for a query that brings no shortcut.';
