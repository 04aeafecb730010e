CREATE OR REPLACE VIEW skill._late_forecasts AS
-- Nobody can be late where all forecasts on a question are made at about one time.
WITH spread_out AS (
    SELECT question_id FROM skill._forecasts()
    WHERE is_resolved AND isfinite(forecast_at) AND isfinite(resolved_at)
    GROUP BY question_id
    HAVING skill._days_between(min(forecast_at), max(resolved_at))
        >= 3 * skill._days_between(max(forecast_at), min(resolved_at))
),

leads AS (
    SELECT
        forecaster,
        question_id,
        -- On this scale, a mean is not decided by the few questions that ran for years.
        ln(greatest(skill._days_between(forecast_at, resolved_at), 1e-9)) AS log_days
    FROM skill.scored
    WHERE (SELECT p.forecast = 'latest' FROM skill.policy AS p)
        AND (SELECT count(s.question_id) > 0 FROM spread_out AS s)
        AND question_id IS NOT NULL
        AND isfinite(forecast_at)
        AND isfinite(resolved_at)
),

compared AS (
    SELECT
        forecaster,
        log_days,
        (sum(log_days) OVER question - log_days) / nullif(count(*) OVER question - 1, 0) AS others
    FROM leads
    WINDOW question AS (PARTITION BY question_id COLLATE "C")
),

late AS MATERIALIZED (
    SELECT
        forecaster,
        round(exp(avg(log_days))::numeric, 1) AS days,
        round(exp(avg(others))::numeric, 1) AS others
    FROM compared
    WHERE others IS NOT NULL
    GROUP BY forecaster
    HAVING count(*) >= 10 AND avg(others - log_days) >= ln(3)
)

SELECT
    1 AS amount,
    format(
        '%s (%s days ahead, the others %s)', skill._visible(forecaster), days, others
    ) AS finding
FROM late
WHERE forecaster = any((SELECT skill._ranked_sources())::text[]);

COMMENT ON VIEW skill._late_forecasts IS
'Ranked sources whose counted forecasts have at most a third of the others'' time to go.';
