CREATE OR REPLACE FUNCTION skill._lives(with_published boolean DEFAULT FALSE)
RETURNS TABLE (
    question text,
    number integer, -- From 0, in the order of the keys.
    question_id text,
    topic text,
    is_resolved boolean,
    fault text,
    outcome boolean,
    options text[],
    winner text,
    opens_at timestamptz,
    closes_at timestamptz,
    resolved_at timestamptz,
    -- In seconds. It ends at its close or resolution, whichever is first.
    opens float8,
    closes float8,
    ends float8
)
-- The planner takes skill._questions to have a row for each forecast, and would sort them all. With
-- 200 rows, its default number of distinct keys, it expects one question for each forecast.
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 200
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT
        question, (row_number() OVER (ORDER BY question COLLATE "C") - 1)::integer, question_id,
        topic, is_resolved, fault, outcome, options, winner,
        opens_at, closes_at, resolved_at, date_part('epoch', opens_at),
        date_part('epoch', coalesce(closes_at, resolved_at)),
        date_part('epoch', least(closes_at, resolved_at, 'infinity'))
    FROM skill._questions
    LEFT JOIN (
        SELECT question, min(forecast_at) AS at FROM skill._published_forecasts
        WHERE with_published GROUP BY question
    ) AS published USING (question),
    -- Overwriting a forecast must not hide the figure that was published from it.
    LATERAL (SELECT coalesce(opened_at, least(first_at, published.at)) AS opens_at) AS derived;
END
$$;

COMMENT ON FUNCTION skill._lives IS
'skill._questions for a pass over all forecasts: numbered, and with the time at which each opened.';
