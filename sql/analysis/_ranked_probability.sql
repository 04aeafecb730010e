CREATE OR REPLACE FUNCTION skill._ranked_probability()
RETURNS TABLE (forecaster text, n bigint, rps float8)
LANGUAGE sql STABLE
SET work_mem = '64MB'
SET enable_nestloop = off
SET jit = off
AS $$
    WITH said AS MATERIALIZED (SELECT * FROM skill._option_spans() WHERE option IS NOT NULL),
    places AS (
        SELECT question_id, option, CASE
            WHEN min(option_order) = max(option_order) THEN min(option_order)
        END AS place
        FROM skill._host_rows()
        WHERE (is_open OR is_resolved) AND (question_id, option) IN (
            SELECT question_id, option FROM said)
        GROUP BY question_id, option
    ),
    ordered AS (
        SELECT question_id, count(*) - 1 AS steps FROM places
        GROUP BY question_id HAVING count(DISTINCT place) = count(*)
    ),
    errors AS (
        SELECT
            forecaster, outcome, is_last, share, steps,
            sum(probability - outcome::integer) OVER one_forecast AS so_far
        FROM said
        INNER JOIN places USING (question_id, option)
        INNER JOIN ordered USING (question_id)
        -- The same questions as the Brier beside it.
        WHERE forecast_at IS NOT NULL OR (SELECT p.reference <> 'known' FROM skill.policy AS p)
        WINDOW one_forecast AS (
            PARTITION BY question_id COLLATE "C", forecaster COLLATE "C", forecast_at
            ORDER BY place)
    )
    SELECT
        forecaster, count(*) FILTER (WHERE outcome AND is_last),
        sum(share * skill.brier_loss(abs(so_far), FALSE) / steps)
        / sum(share) FILTER (WHERE outcome)
    FROM errors
    GROUP BY forecaster
$$;

COMMENT ON FUNCTION skill._ranked_probability IS
'Each source''s mean ranked probability score, on the n questions whose options have an order.';
