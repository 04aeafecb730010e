CREATE OR REPLACE FUNCTION skill._lives(
    policy skill.policy DEFAULT NULL, with_published boolean DEFAULT FALSE
)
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
    is_catch_all boolean, -- Whether the winner is; NULL if no option is.
    closes_at timestamptz,
    resolved_at timestamptz,
    due_at timestamptz, -- The later of its resolution and its scheduled close.
    -- In seconds. Where it has no opening or no close, no time can be shared out.
    opens float8,
    closes float8,
    ends float8, -- No forecast is heard from then on.
    -- What was guessed of its schedule.
    guessed_life float8,
    has_stand_in_close boolean,
    is_asked_again boolean,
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
DECLARE
    -- NULL for "auto".
    deadline constant float8 := 86400 * nullif(
        coalesce(policy.deadline_days, (SELECT p.deadline_days FROM skill.policy AS p)), 'auto'
    )::float8;
BEGIN
    RETURN QUERY
    WITH questions AS (
        SELECT
            *, date_part('epoch', coalesce(opened_at, first_at)) AS opened,
            date_part('epoch', resolved_at) AS resolved
        FROM skill._questions
    ),
    -- Before a true deadline, most questions are open, and nearly all the rest are YES.
    -- Otherwise the closes that lie ahead only stand in for "no date".
    answers_ahead AS (
        SELECT outcome, count(*) AS n FROM questions
        WHERE closes_at > now() AND is_resolved AND fault IS NULL GROUP BY outcome, winner
    ),
    stand_ins AS (
        SELECT FROM answers_ahead
        HAVING sum(n) >= 20 AND max(n) FILTER (WHERE outcome IS NOT FALSE) <= 0.9 * sum(n)
            AND sum(n) > (
                SELECT count(*) FROM questions WHERE closes_at > now() AND NOT is_resolved)
    ),
    stated AS (
        SELECT *, CASE WHEN NOT has_stand_in_close THEN date_part('epoch', closes_at) END AS close
        FROM questions, LATERAL (
            SELECT (closes_at > now() AND EXISTS (TABLE stand_ins)) IS TRUE AS has_stand_in_close
        ) AS derived
    ),
    -- "By June?" resolves YES at once and NO in June. So where one outcome comes much sooner, and
    -- by more than chance would have it, the lives of the other tell the schedule.
    ranked AS (
        SELECT
            close IS NOT NULL AS has_close, outcome, life, close - resolved AS early_by,
            -- A life that both outcomes have had is a schedule, whenever it resolved.
            abs(close - resolved) < 60
            AND bool_and(outcome) OVER alike = bool_or(outcome) OVER alike AS looks_cut,
            -- Lives that differ by seconds share a rank.
            rank() OVER (PARTITION BY close IS NOT NULL ORDER BY round(100 * ln(life)))
        FROM stated, LATERAL (SELECT coalesce(close, resolved) - opened AS life) AS derived
        WHERE outcome IS NOT NULL AND life > 0
        WINDOW alike AS (PARTITION BY round(life / 60))
    ),
    contrasts AS (
        SELECT
            has_close, corr(rank, is_sooner::integer) * sqrt(count(*)) AS z,
            percentile_cont(0.5) WITHIN GROUP (ORDER BY life) FILTER (WHERE is_sooner) AS sooner,
            percentile_cont('{0.1,0.5,0.9}'::float8[]) WITHIN GROUP (ORDER BY life)
                FILTER (WHERE NOT is_sooner) AS later,
            -- A close is a schedule, unless an early resolution overwrites it.
            count(*) FILTER (WHERE is_sooner AND looks_cut) > greatest(
                count(*) FILTER (WHERE is_sooner) / 2.0, 10 * count(*) FILTER (WHERE early_by >= 60)
            ) AS is_overwritten
        FROM ranked, LATERAL (VALUES (TRUE, outcome), (FALSE, NOT outcome)) AS way (yes, is_sooner)
        GROUP BY has_close, yes
    ),
    guesses AS (
        SELECT has_close, later[3] AS life FROM contrasts
        WHERE z < -3 AND sooner < 0.75 * later[2] AND (is_overwritten OR NOT has_close)
            -- A new office has few NOs to go by, but they outlast its YESes clearly.
            OR z < -1.6 AND sooner < 0.75 * later[1] AND NOT has_close
    ),
    scheduled AS (
        SELECT *, CASE WHEN opened + guessed_life > coalesce(close, resolved)
            THEN opened + guessed_life ELSE close END AS schedule
        FROM stated, LATERAL (
            SELECT CASE
                WHEN deadline = 0 OR opened + coalesce(close, resolved) IS NULL THEN NULL
                WHEN close IS NULL
                    THEN coalesce(deadline, (SELECT life FROM guesses WHERE NOT has_close))
                ELSE (SELECT coalesce(deadline, life) FROM guesses WHERE has_close)
            END AS guessed_life
        ) AS derived
    )
    SELECT
        question, (row_number() OVER (ORDER BY question COLLATE "C") - 1)::integer, question_id,
        topic, CASE WHEN event IS NOT NULL THEN dense_rank() OVER (ORDER BY event) END::integer,
        is_resolved, (to_timestamp(schedule) > now()) IS NOT TRUE, fault, outcome, options,
        winner, CASE WHEN winner IS NOT NULL THEN winner = skill._catch_all(options) END,
        closes_at, resolved_at,
        CASE WHEN resolved < schedule THEN to_timestamp(schedule) ELSE resolved_at END,
        -- Overwriting a forecast must not hide the figure that was published from it.
        CASE WHEN first_at IS NOT NULL THEN
            date_part('epoch', coalesce(opened_at, least(first_at, published.at)))
        END,
        coalesce(schedule, resolved), date_part('epoch', least(closes_at, resolved_at, 'infinity')),
        guessed_life, has_stand_in_close, is_asked_again, bool_or(has_bad_probability) OVER ()
    FROM scheduled
    LEFT JOIN (
        SELECT question, min(forecast_at) AS at FROM skill._published_forecasts
        WHERE with_published GROUP BY question
    ) AS published USING (question);
END
$$;

COMMENT ON FUNCTION skill._lives IS
'skill._questions for a pass over all forecasts: numbered, and with the times of each one''s life.
NULL means the stored policy.';
