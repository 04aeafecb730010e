CREATE OR REPLACE FUNCTION skill._against(
    policy skill.policy, rival text, since timestamptz, until timestamptz, only_topic text
)
RETURNS TABLE (
    -- As in skill._scored.
    forecaster text,
    ranked_loss float8,
    ranked_reference float8,
    loss float8,
    reference_loss float8,
    time_covered float8,
    time_silent float8,
    forecast_at timestamptz,
    number integer,
    outcome boolean,
    due_at timestamptz
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT
        a, loss_a, loss_b, loss_a / weight, loss_b / weight, weight, unshared, forecast_at, number,
        outcome, due_at
    FROM skill._shared(policy, NULL, rival)
    WHERE skill._in_slice(due_at, topic, since, until, only_topic);
END
$$;

COMMENT ON FUNCTION skill._against IS
'The answers of a slice with the rival as their reference, in the time that they share with it.';
