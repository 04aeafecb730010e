CREATE OR REPLACE VIEW skill._conflicting_outcomes AS
SELECT
    1 AS amount,
    question_id AS finding,
    question_id
FROM skill._forecasts()
WHERE is_resolved AND NOT is_choice AND question_id IS NOT NULL
GROUP BY question_id
HAVING bool_or(outcome) AND NOT bool_and(outcome)
UNION ALL
SELECT
    1 AS amount,
    question_id AS finding,
    question_id
FROM (
    SELECT
        question_id,
        bool_or(outcome) AS by_some,
        bool_and(outcome) AS by_all
    FROM skill._forecasts()
    WHERE is_resolved AND is_choice AND question_id IS NOT NULL
    GROUP BY question_id, option
) AS options
GROUP BY question_id
HAVING count(*) FILTER (WHERE by_some) > 1 OR bool_or(by_some <> by_all)
UNION ALL
SELECT
    1 AS amount,
    skill._visible(series)
    || to_char(timezone('UTC', target_at), ' "at" YYYY-MM-DD HH24:MI "UTC"') AS finding,
    NULL AS question_id
FROM (
    SELECT
        series,
        target_at,
        actual
    FROM skill._series_forecasts()
    UNION ALL
    SELECT
        series,
        target_at,
        actual
    FROM skill._series_quantiles()
) AS actuals
GROUP BY series, target_at
HAVING min(actual) <> max(actual);

COMMENT ON VIEW skill._conflicting_outcomes IS
'Questions resolved both ways or with several winners, and targets with more than one actual.
A filter on question_id spares the pass over the series.';
