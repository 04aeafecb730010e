CREATE OR REPLACE FUNCTION skill._score(questions skill._question[], sources text[] DEFAULT NULL)
RETURNS SETOF skill._answer_store
-- The planner expects 200 batches. With more rows from each, it would compile even a small query.
LANGUAGE plpgsql STABLE ROWS 10
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET enable_sort = on -- Otherwise the planner may walk the whole host by an index.
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    wanted constant text[] := ARRAY(SELECT (facts).question FROM unnest(questions));
BEGIN
    IF questions IS NULL THEN
        RETURN;
    END IF;
    RETURN QUERY
    SELECT
        min(fingerprint), coalesce(hashtextextended(forecaster, 0), 0) # coalesce(copy, 0),
        forecaster, copy,
        sum(share), sum(share * loss), sum(share * probability),
        min(forecast_at) FILTER (WHERE reason IS NULL), count(loss)::integer,
        sum(host_rows) FILTER (WHERE reason IS NULL)::integer,
        min(loss) FILTER (WHERE is_last), min(probability) FILTER (WHERE is_last),
        min(host_rows) FILTER (WHERE is_last), max(longest_tail),
        sum(stood), sum(stood) FILTER (WHERE is_first),
        count(*) FILTER (WHERE is_updated)::integer, bool_or(is_updated) FILTER (WHERE is_first),
        bool_or(is_first) FILTER (WHERE longest_tail IS NOT NULL),
        min(forecast_at) FILTER (WHERE reason IS DISTINCT FROM 'other_status'),
        array_agg(reason) FILTER (WHERE reason IS NOT NULL),
        array_agg(host_rows) FILTER (WHERE reason IS NOT NULL),
        min(row_serial) FILTER (WHERE is_last), min(row_label) FILTER (WHERE is_last),
        min(row_serial) FILTER (WHERE is_before_last), min(row_label) FILTER (WHERE is_before_last),
        array_agg((
            stands_from, stands_until, loss, probability, forecast_at, withdrawn_at, is_last,
            has_stood, chances
        )::skill._span) FILTER (WHERE reason IS NULL OR has_stood)
    FROM (
        SELECT *, skill._share(stands_from, stands_until) AS share
        FROM skill._spans(questions, wanted, sources)
    ) AS spans
    GROUP BY sort_key, forecaster, copy;
END
$$;

COMMENT ON FUNCTION skill._score IS
'The answers of those sources, or of all, on those questions. This is the only place where forecasts
are scored, whether the answers are then stored or not.';
