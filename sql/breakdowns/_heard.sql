CREATE OR REPLACE VIEW skill._heard AS
-- Unlike joins, these look-ups leave a pass over the host free to run in parallel.
WITH looked_up AS (
    SELECT
        f.*,
        coalesce(
            (SELECT jsonb_object_agg(v.forecaster, v.newest) FROM skill._versions AS v)
            ->> f.forecaster,
            f.forecaster
        ) AS newest,
        (SELECT jsonb_object_agg(r.forecaster, r.succeeded) FROM skill._version_runs() AS r)
        ->> f.forecaster AS succeeded,
        f.forecaster = any(array(
            SELECT s.forecaster FROM skill._sources AS s
            WHERE s.kind = 'reference'
        )) AS is_reference
    FROM skill._forecasts() AS f
)

SELECT
    newest COLLATE "C" AS forecaster,
    forecaster AS version,
    question_id COLLATE "C" AS question_id,
    skill._flushed(probability) AS probability,
    forecast_at,
    timezone('UTC', forecast_at)::date AS day,
    row_serial,
    row_label COLLATE "C" AS row_label,
    jsonb_exists((
        SELECT jsonb_object_agg(s.forecaster, TRUE) FROM skill._verdicts AS s
        WHERE s.final AND NOT s.pinned AND NOT s.is_series
    ), newest) IS NOT TRUE AS is_watched
FROM looked_up
-- Given these tests one by one, the planner would expect a row in a thousand to pass.
WHERE CASE WHEN (is_open OR is_resolved) AND NOT is_reference
            THEN isfinite(forecast_at)
                AND skill._is_named(forecaster)
                AND skill._is_usable(probability, forecast_at, resolved_at, closes_at)
                AND (forecast_at < succeeded::timestamptz) IS NOT FALSE
                AND (NOT is_choice OR option = (SELECT skill._first_options()) ->> question_id)
    END;

COMMENT ON VIEW skill._heard IS
'Every dated forecast that could be published, open or resolved, but for those of references. A
source''s versions are one forecaster, and each is heard until the next begins. One that is out for
good is no longer watched. Of a choice question, one option is heard.';
