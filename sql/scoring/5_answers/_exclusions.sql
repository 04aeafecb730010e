CREATE OR REPLACE FUNCTION skill._exclusions(questions skill._question[])
RETURNS TABLE (
    fingerprint bigint,
    -- As in skill.excluded.
    forecaster text, question_id text, probability float8, outcome boolean, forecast_at timestamptz,
    resolved_at timestamptz, reason text, topic text, row_key text, option text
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
    SELECT
        fingerprint, forecaster, (facts).question_id,
        coalesce(own.probability, (forecast).probability),
        coalesce(own.outcome, (forecast).outcome), forecast_at, (facts).resolved_at, reason,
        (facts).topic, coalesce(own.row_key, row_label, row_serial::text), own.option
    FROM skill._spans(questions, wanted, NULL)
    INNER JOIN unnest(questions) USING (fingerprint)
    LEFT JOIN unnest(
        (forecast).choice.options[:host_rows], (forecast).choice.probabilities[:host_rows],
        (forecast).choice.outcomes, (forecast).choice.row_keys
    ) AS own (option, probability, outcome, row_key) ON TRUE
    WHERE reason NOT IN ('open', 'other_status') OR rule = 'equal' AND is_last AND loss = 0;
END
$$;

COMMENT ON FUNCTION skill._exclusions IS
'The host rows on those questions that are excluded, and with no reason those that may state the
outcome, which only their source''s whole record can tell.';
