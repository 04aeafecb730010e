CREATE OR REPLACE VIEW skill._tallies AS
SELECT
    forecaster COLLATE "C" AS forecaster,
    count(*) AS rows,
    count(*) FILTER (
        WHERE forecast_at > (SELECT i.installed_at FROM skill._installation AS i)
    ) AS since_install,
    max(forecast_at) FILTER (WHERE NOT skill._is_future(forecast_at)) AS last_at,
    -- Until it has an answer, a row may well hold the time at which one is due.
    count(*) FILTER (
        WHERE skill._is_future(forecast_at)
        OR (skill._is_future(resolved_at) AND is_resolved AND NOT is_void)
    ) AS ahead,
    count(*) FILTER (WHERE skill._is_percent(probability)) AS like_percent,
    count(*) FILTER (WHERE probability > 0 AND probability < 1) AS like_fraction,
    max(probability) FILTER (WHERE probability <= 100) AS largest,
    count(*) FILTER (WHERE probability > 0 AND probability < 0.01) AS tiny,
    avg(outcome::integer::float8) FILTER (WHERE probability > 0 AND probability < 0.01)
        AS tiny_rate,
    count(*) FILTER (WHERE probability > 0 AND probability < 0.01 AND outcome) AS tiny_yes,
    min(question_id) FILTER (
        WHERE coalesce(closes_at, resolved_at) - coalesce(opened_at, forecast_at) > '30 years'
        AND is_resolved
    ) AS overlong,
    -- These say whose rows call for a closer look.
    count(*) FILTER (
        WHERE (
            probability BETWEEN 0 AND 1 AND forecast_at IS NOT NULL
            AND (is_open OR (is_resolved AND outcome IS NOT NULL AND resolved_at IS NOT NULL))
        ) IS NOT TRUE
    ) AS doubtful,
    count(*) FILTER (WHERE question_id IS NULL) AS without_question
FROM skill._host_rows()
GROUP BY 1;

COMMENT ON VIEW skill._tallies IS
'What one pass over the host counts of each name, for the probes of rows and for a check.';
