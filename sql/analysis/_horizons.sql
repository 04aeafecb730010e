CREATE OR REPLACE FUNCTION skill._horizons()
RETURNS TABLE (forecaster text, days integer, n bigint, brier float8, reference_brier float8)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy('{}');
BEGIN
    RETURN QUERY
    WITH answers AS (
        SELECT
            forecaster, days, family, result, cardinality(options) AS options, is_catch_all,
            sum(share) AS covered, sum(share * loss) AS lost
        FROM skill._answer_spans(policy),
            -- In whole days, so that a few seconds move no weekly question to the next row.
            LATERAL (SELECT round((closes - date_part('epoch', forecast_at)) / 86400)) AS d (to_go),
            LATERAL (
                SELECT CASE
                    WHEN to_go <= 7 THEN 7 WHEN to_go <= 31 THEN 31 WHEN to_go <= 92 THEN 92
                    WHEN to_go <= 366 THEN 366
                END
            ) AS band (days)
        WHERE share > 0 AND to_go IS NOT NULL
        GROUP BY 1, 2, 3, 4, 5, 6, number, copy
    ),
    sums AS (
        SELECT
            forecaster, days, result, sum(lost) AS lost,
            (family, result, options, is_catch_all, sum(covered), count(*))::skill._outcome_sums
                AS own
        FROM answers GROUP BY forecaster, days, family, result, options, is_catch_all
    ),
    pools AS (
        SELECT forecaster, days, array_agg(own) AS pool, sum(lost) AS lost FROM sums GROUP BY 1, 2
    )
    SELECT forecaster, days, n, lost / covered, reference / covered
    FROM pools, LATERAL (
        SELECT sum(questions)::bigint, sum(covered), sum(covered * reference_loss)
        FROM unnest(pool) INNER JOIN skill._base_rates(pool, policy.min_questions) USING (result)
    ) AS of_the_pool (n, covered, reference);
END
$$;

COMMENT ON FUNCTION skill._horizons IS
'Each source''s forecasts, by the most days that were left until the close when they were made.';
