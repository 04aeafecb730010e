CREATE OR REPLACE FUNCTION skill._lives(with_published boolean DEFAULT FALSE)
RETURNS TABLE (
    question text,
    number integer, -- From 0, in the order of the keys.
    question_id text,
    topic text,
    event integer, -- From 1, for the questions that turn on one thing.
    is_resolved boolean,
    is_due boolean, -- False until its scheduled close.
    fault text,
    outcome boolean,
    options text[],
    winner text,
    closes_at timestamptz,
    resolved_at timestamptz,
    due_at timestamptz, -- The later of its resolution and its scheduled close.
    -- In seconds. Where it has no opening or no close, no time can be shared out.
    opens float8,
    closes float8,
    ends float8, -- No forecast is heard from then on.
    lapses float8, -- The last one stands until then.
    any_bad_probability boolean -- On any question.
)
-- The planner takes skill._questions to have a row for each forecast, and would sort them all. With
-- 200 rows, its default number of distinct keys, it expects one question for each forecast.
LANGUAGE plpgsql STABLE ROWS 200
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH questions AS (
        SELECT
            *, date_part('epoch', coalesce(opened_at, first_at)) AS opened,
            date_part('epoch', resolved_at) AS resolved,
            date_part('epoch', least(closes_at, resolved_at, 'infinity')) AS ends
        FROM skill._questions
    ),
    -- "By June?" resolves YES at once and NO in June. So where YES comes much sooner, and by more
    -- than chance would have it, the NOs tell the schedule that closes_at does not.
    deadline AS (
        SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY life) FILTER (WHERE NOT outcome) AS life
        FROM (
            SELECT outcome, resolved - opened AS life, rank() OVER (ORDER BY resolved - opened)
            FROM questions WHERE closes_at IS NULL AND outcome IS NOT NULL AND resolved > opened
        ) AS unscheduled
        HAVING corr(rank, outcome::integer) * sqrt(count(*)) < -1.6
            AND percentile_cont(0.5) WITHIN GROUP (ORDER BY life) FILTER (WHERE outcome)
            < 0.75 * percentile_cont(0.5) WITHIN GROUP (ORDER BY life) FILTER (WHERE NOT outcome)
    ),
    scheduled AS (
        SELECT *, coalesce(date_part('epoch', closes_at), CASE
            WHEN outcome AND opened + (TABLE deadline) > resolved THEN opened + (TABLE deadline)
        END) AS schedule
        FROM questions
    ),
    updated AS (
        SELECT DISTINCT question_id, TRUE AS is_updated
        FROM skill._host_rows() AS h INNER JOIN questions USING (question_id)
        WHERE date_part('epoch', forecast_at) < ends AND probability BETWEEN 0 AND 1
            AND (h.is_open OR h.is_resolved) AND first_at < last_at
            -- It matters only to a question that resolved early, or at no known time.
            AND EXISTS (
                SELECT FROM scheduled
                WHERE is_resolved AND (resolved < schedule OR ends = 'infinity'))
        GROUP BY question_id, forecaster, option
        HAVING min(probability) < max(probability) AND min(forecast_at) < max(forecast_at)
    )
    SELECT
        question, (row_number() OVER (ORDER BY question COLLATE "C") - 1)::integer, question_id,
        topic, CASE WHEN event IS NOT NULL THEN dense_rank() OVER (ORDER BY event) END::integer,
        is_resolved, (to_timestamp(schedule) > now()) IS NOT TRUE, fault, outcome, options,
        winner, closes_at, resolved_at,
        CASE WHEN resolved < schedule THEN to_timestamp(schedule) ELSE resolved_at END,
        -- Overwriting a forecast must not hide the figure that was published from it.
        CASE WHEN last_at IS NOT NULL THEN
            date_part('epoch', coalesce(opened_at, least(first_at, published.at)))
        END,
        closes, ends,
        -- Where nobody updates, a forecast is meant for the whole life, however soon YES comes.
        -- That is asked of the office: of one question, it would depend on the outcome.
        CASE
            WHEN 10 * count(is_updated) FILTER (WHERE is_resolved) OVER ()
                >= count(*) FILTER (WHERE is_resolved) OVER () THEN least(closes, ends)
            ELSE closes
        END,
        bool_or(has_bad_probability) OVER ()
    FROM scheduled
    LEFT JOIN updated USING (question_id)
    LEFT JOIN (
        SELECT question, min(forecast_at) AS at FROM skill._published_forecasts
        WHERE with_published GROUP BY question
    ) AS published USING (question),
    -- With no other end, the last update is often the answer.
    coalesce(schedule, resolved, CASE WHEN is_updated THEN date_part('epoch', last_at) END)
        AS closes;
END
$$;

COMMENT ON FUNCTION skill._lives IS
'skill._questions for a pass over all forecasts: numbered, and with the times of each one''s life.';
