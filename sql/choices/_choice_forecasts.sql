CREATE OR REPLACE FUNCTION skill._choice_forecasts(in_full boolean DEFAULT FALSE)
RETURNS TABLE (
    row_serial numeric,
    row_label text,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    forecast_at timestamptz,
    resolved_at timestamptz,
    is_void boolean,
    opened_at timestamptz,
    closes_at timestamptz,
    flaw text,
    choice skill._choice,
    options text[],
    probabilities float8[]
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF NOT skill._has_choices() THEN
        RETURN;
    END IF;

    RETURN QUERY
    WITH forecasts AS MATERIALIZED (
        SELECT
            row_serial, row_label, forecaster, question_id, topic, made, is_void, opened_at,
            closes_at, won_at, ended_at, named, first_winner, last_winner, bad_value,
            CASE WHEN in_full THEN given END AS given, on_winner,
            nullif(on_winner + on_others, 0) AS total, on_others * on_others + squares AS errors
        FROM skill._gathered
    ),
    -- Any row may tell the winner. But a forecast that cannot count must not split a family.
    ballots AS (
        SELECT question_id, first_winner, last_winner, min(won_at) AS won_at, CASE
            WHEN skill._is_named(forecaster) AND NOT is_void AND bad_value IS NULL
                AND skill._sums_to_one(total) AND (made >= least(won_at, closes_at)) IS NOT TRUE
            THEN named
        END AS named
        FROM forecasts
        GROUP BY 1, 2, 3, 5
    ),
    questions AS (
        SELECT
            question_id, min(won_at) AS known_at, count(first_winner) > 0 AS is_won,
            CASE min(first_winner) WHEN max(last_winner) THEN min(first_winner) END AS winner,
            array_remove(array_agg(DISTINCT option ORDER BY option), NULL) AS names
        FROM (SELECT *, unnest(array_append(named, first_winner)) AS option FROM ballots) AS each
        GROUP BY question_id
    ),
    numbered AS (
        SELECT
            *,
            row_number() OVER (ORDER BY names, winner, question_id COLLATE "C") AS question,
            dense_rank() OVER (ORDER BY names, winner) AS answer,
            dense_rank() OVER (ORDER BY names) AS family
        FROM questions
    )
    SELECT
        row_serial, row_label, forecaster, question_id, topic, on_winner / total, made,
        coalesce(won_at, known_at, ended_at), is_void, opened_at, closes_at,
        coalesce(bad_value, CASE
            WHEN question_id IS NULL THEN 'no_question'
            WHEN is_won AND winner IS NULL THEN 'several_winners'
            WHEN NOT is_won OR first_winner IS NULL AND winner = ANY (named) THEN 'no_winner'
            WHEN cardinality(names) = 1 AND named = names THEN 'one_option'
            WHEN named <> names AND skill._has_repeats(named) THEN 'repeated_option'
            WHEN skill._sums_to_one(total) IS NOT TRUE THEN 'bad_sum'
        END),
        ROW(
            errors / (2 * total * total), cardinality(named), question, cardinality(names),
            family, answer, winner COLLATE "default")::skill._choice,
        CASE WHEN in_full THEN names END COLLATE "default",
        CASE WHEN in_full THEN ARRAY(
            SELECT coalesce(given[array_position(named, name)] / total, 0)
            FROM unnest(names) AS name
        ) END
    FROM forecasts LEFT JOIN numbered USING (question_id);
END
$$;

COMMENT ON FUNCTION skill._choice_forecasts IS
'Each resolved choice forecast, rescaled, with any flaw that only its rows together show.
probability is what it gave the winner. in_full adds its question''s options, and what it gave
each.';
