CREATE OR REPLACE FUNCTION skill._board_apart(apart_by text)
RETURNS TABLE (
    forecaster text, part text, n bigint, base_rate float8, brier float8, reference_brier float8,
    skill float8, time_covered float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET enable_sort = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy('{}');
BEGIN
    RETURN QUERY
    SELECT forecaster, part, n, base_rate, brier, reference_brier, skill, time_covered
    FROM skill._board(policy, apart_by => apart_by);
END
$$;

COMMENT ON FUNCTION skill._board_apart IS
'skill._board under the stored policy, apart by "topic", "kind" or "fresh", or whole.';
