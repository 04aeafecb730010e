CREATE OR REPLACE FUNCTION skill._exclusions(questions skill._question[])
RETURNS TABLE (
    fingerprint bigint, topic text, resolved_at timestamptz, reason text, forecast skill._forecasts
)
-- The planner expects 200 batches. With more rows from each, it would compile even a small query.
LANGUAGE plpgsql STABLE ROWS 10
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    wanted constant text[] := ARRAY(SELECT (facts).question FROM unnest(questions));
BEGIN
    RETURN QUERY
    SELECT fingerprint, (facts).topic, (facts).resolved_at, reason, forecast
    FROM skill._spans(questions, wanted, NULL) INNER JOIN unnest(questions) USING (fingerprint)
    WHERE reason NOT IN ('open', 'other_status') OR rule = 'equal' AND is_last AND loss = 0;
END
$$;

COMMENT ON FUNCTION skill._exclusions IS
'The forecasts on those questions that are excluded, and with no reason those that may state the
outcome, which only their source''s whole record can tell.';
