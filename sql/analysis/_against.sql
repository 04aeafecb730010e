CREATE OR REPLACE FUNCTION skill._against(
    policy skill.policy, rival text, since timestamptz, until timestamptz, only_topic text
)
RETURNS TABLE (
    -- As in skill._scored.
    ranked_loss float8, ranked_reference float8, reference_loss float8,
    part text, forecaster text, loss float8, probability float8,
    time_covered float8, time_silent float8, forecast_at timestamptz, number integer,
    has_id boolean, event integer, outcome boolean, due_at timestamptz, weight float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT
        loss_a, loss_b, loss_b / covered, NULL, a, loss_a / covered, NULL::float8, covered,
        unshared, forecast_at, number, TRUE, event, outcome, due_at, weight
    FROM skill._shared(policy, NULL, rival)
    WHERE skill._in_slice(due_at, topic, since, until, only_topic);
END
$$;

COMMENT ON FUNCTION skill._against IS
'The answers of a slice with the rival as their reference, in the time that they share with it.';
