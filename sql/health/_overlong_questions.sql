CREATE OR REPLACE VIEW skill._overlong_questions AS
SELECT
    1 AS amount,
    format('%s (%s years)', question_id, round(max(years))) AS finding
FROM (
    SELECT
        question_id,
        skill._days_between(
            CASE WHEN isfinite(opened_at) THEN opened_at ELSE forecast_at END,
            CASE WHEN isfinite(closes_at) THEN closes_at ELSE resolved_at END
        ) / 365.25 AS years
    FROM skill._resolved
    WHERE (SELECT skill._goes_by_time(p.forecast) FROM skill.policy AS p) AND own_fault IS NULL
) AS lives
WHERE years > 30 AND years < 'infinity'
GROUP BY question_id;

COMMENT ON VIEW skill._overlong_questions IS
'Questions that a row gives more than 30 years, as a stand-in such as 1970 or 9999 does.';
