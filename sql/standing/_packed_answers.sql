CREATE OR REPLACE FUNCTION skill._packed_answers(policy skill.policy, sources text[])
RETURNS TABLE (forecaster text, answers bytea)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET enable_sort = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT forecaster COLLATE "C", string_agg(skill._packed_answer(
        number, is_fresh, loss, time_covered, time_silent, tail, probability, forecast_at, first_at,
        -- Where times cannot tell the order, the host's own does.
        CASE WHEN question_id IS NULL OR coalesce(due_at, forecast_at) IS NULL THEN row_serial END
    ), '')
    FROM skill._answers(policy, sources)
    GROUP BY 1 HAVING skill._is_named(min(forecaster COLLATE "C"));
END
$$;

COMMENT ON FUNCTION skill._packed_answers IS
'Each source''s answers, in no order, for a check or a replay.';
