CREATE OR REPLACE FUNCTION skill._questions(
    policy skill.policy DEFAULT NULL, with_published boolean DEFAULT FALSE
)
RETURNS SETOF skill._question
LANGUAGE plpgsql STABLE
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    deadline float8; -- NULL for "auto".
BEGIN
    policy := coalesce(policy, skill._amended_policy('{}'));
    deadline := 86400 * nullif(policy.deadline_days, 'auto')::float8;

    RETURN QUERY
    WITH facts AS MATERIALIZED (SELECT f AS facts FROM skill._current_facts() AS f),
    stated AS (
        SELECT
            facts, has_stand_in_close,
            date_part('epoch', coalesce((facts).opened_at, (facts).first_at)) AS opened,
            date_part('epoch', (facts).resolved_at) AS resolved,
            CASE WHEN NOT has_stand_in_close THEN date_part('epoch', (facts).closes_at) END AS close
        FROM facts, LATERAL (
            SELECT CASE WHEN (facts).closes_at > now() THEN (
                SELECT skill._are_stand_ins(array_agg(facts)) FROM facts
                WHERE (facts).closes_at > now()
            ) END IS TRUE
        ) AS ahead (has_stand_in_close)
    ),
    guesses AS (
        SELECT guess.* FROM (
            SELECT
                array_agg(opened), array_agg(close), array_agg(resolved), array_agg((facts).outcome)
            FROM stated
        ) AS lives (a, b, c, d), skill._guessed_lives(a, b, c, d) AS guess
    ),
    guessed AS MATERIALIZED (
        SELECT *, CASE
            WHEN deadline = 0 OR opened + coalesce(close, resolved) IS NULL THEN NULL
            WHEN close IS NULL
                THEN coalesce(deadline, (SELECT life FROM guesses WHERE NOT has_close))
            ELSE (SELECT coalesce(deadline, life) FROM guesses WHERE has_close)
        END AS guessed_life
        FROM stated
    ),
    versions AS MATERIALIZED (
        SELECT forecaster, extract(epoch FROM ended) AS ended FROM skill._version_runs()
    ),
    timed AS MATERIALIZED (
        SELECT
            facts, guessed_life, has_stand_in_close, opens, closes,
            date_part('epoch', least((facts).closes_at, (facts).resolved_at, 'infinity')) AS ends,
            CASE WHEN policy.forecast = 'average' AND opens + closes IS NULL
                THEN 'equal' ELSE policy.forecast END AS rule,
            CASE policy.forecast WHEN 'lead' THEN closes - 86400::float8 * policy.lead_days END
                AS lead_time,
            (to_timestamp(schedule) > now()) IS NOT TRUE AS is_due,
            CASE WHEN resolved < schedule THEN to_timestamp(schedule) ELSE (facts).resolved_at END
                AS due_at,
            CASE WHEN EXISTS (TABLE versions) THEN (
                SELECT jsonb_object_agg(forecaster, ended) FROM versions WHERE ended < closes
            ) END AS version_ends,
            published_at IS NOT NULL AS has_figures
        FROM guessed
        LEFT JOIN (
            SELECT question_id, min(published_at) AS published_at
            -- With OFFSET, the view refuses a restricted role only if the figures are wanted.
            FROM (TABLE skill._figures OFFSET 0) AS f
            WHERE with_published GROUP BY question_id
        ) AS figures ON figures.question_id = (facts).question_id,
        LATERAL (
            SELECT CASE WHEN opened + guessed_life > coalesce(close, resolved)
                THEN opened + guessed_life ELSE close END
        ) AS scheduled (schedule),
        LATERAL (
            SELECT
                -- Overwriting a forecast must not hide the figure that was published from it.
                CASE WHEN (facts).first_at IS NOT NULL THEN date_part(
                    'epoch', coalesce((facts).opened_at, least((facts).first_at, published_at))
                ) END,
                coalesce(schedule, resolved)
        ) AS life (opens, closes)
    )
    SELECT
        hash_record_extended(
            row(rule, opens, closes, lead_time, is_due, version_ends::text, has_figures),
            (facts).fingerprint),
        row_number() OVER by_key::integer - 1, row_number() OVER by_key::integer / 200000,
        CASE WHEN (facts).event IS NOT NULL THEN dense_rank() OVER by_event END::integer,
        dense_rank() OVER by_family::integer, dense_rank() OVER by_result::integer,
        rule, opens, closes, ends, lead_time, is_due, due_at, guessed_life, has_stand_in_close,
        version_ends, has_figures, facts
    FROM timed
    -- A rank ignores its frame, but under the default one PostgreSQL 15 holds all equal rows.
    WINDOW
        by_key AS (ORDER BY (facts).is_choice DESC, (facts).question COLLATE "C"),
        by_event AS (ORDER BY (facts).event COLLATE "C" ROWS CURRENT ROW),
        by_family AS (ORDER BY (facts).options ROWS CURRENT ROW),
        by_result AS (ORDER BY (facts).options, (facts).winner, (facts).outcome ROWS CURRENT ROW);
END
$$;

COMMENT ON FUNCTION skill._questions IS
'One row for each question: its facts, and the schedule that the policy, the clock and the other
questions give it. NULL means the stored policy.';
