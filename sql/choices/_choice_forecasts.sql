CREATE OR REPLACE FUNCTION skill._choice_forecasts()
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
    choice skill._choice
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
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
    WITH forecasts AS (
        SELECT
            max(row_serial) AS row_serial, max(row_label) AS row_label, forecaster, question_id,
            min(topic) AS topic, made, min(resolved_at) FILTER (WHERE outcome) AS won_at,
            max(resolved_at) AS ended_at, bool_or(is_void) AS is_void, min(opened_at) AS opened_at,
            min(closes_at) AS closes_at, array_agg(option) AS named,
            CASE WHEN min(probability) < 0 THEN -1 ELSE max(probability) END AS extreme,
            count(outcome) AS settled, bool_or(outcome) AS names_a_winner,
            coalesce(sum(p) FILTER (WHERE outcome), 0) AS on_winner,
            coalesce(sum(p) FILTER (WHERE NOT outcome), 0) AS on_others,
            coalesce(sum(p * p) FILTER (WHERE NOT outcome), 0) AS squares
        FROM (
            SELECT
                -- Sorting by a number first spares most comparisons of text.
                skill._answer_key(forecaster, question_id) AS key, question_id, forecaster,
                nullif(forecast_at, '-infinity') AS made, option COLLATE "C", row_serial, row_label,
                topic, probability, outcome, resolved_at, is_void, opened_at, closes_at
            FROM skill._forecasts() WHERE is_choice AND is_resolved
            ORDER BY 1, 2, 3, 4, 5
        ) AS sorted,
        -- PostgreSQL raises an error when a square underflows or overflows.
        LATERAL (SELECT CASE WHEN probability BETWEEN 1e-30 AND 1 THEN probability END) AS safe (p)
        GROUP BY key, question_id, forecaster, made
    )
    SELECT
        row_serial, row_label, forecaster, f.question_id, topic, on_winner / total, made,
        -- An option can be ruled out long before the winner is known.
        coalesce(won_at, known_at, ended_at), is_void, opened_at, closes_at,
        coalesce(skill._bad_value(extreme, settled = cardinality(named)), CASE
            WHEN f.question_id IS NULL THEN 'no_question'
            WHEN named <> names AND skill._has_repeats(named) THEN 'repeated_option'
            WHEN skill._sums_to_one(total) IS NOT TRUE THEN 'bad_sum'
            WHEN winners > 1 THEN 'several_winners'
            WHEN winners = 0 OR NOT names_a_winner AND winner = ANY (named) THEN 'no_winner'
            WHEN cardinality(names) = 1 THEN 'one_option'
        END),
        ROW(
            (on_others * on_others + squares) / (2 * total * total), cardinality(named),
            question, cardinality(names), family, answer, winner COLLATE "default")::skill._choice
    FROM forecasts AS f
    LEFT JOIN skill._choice_questions AS q ON q.question_id = f.question_id
    CROSS JOIN LATERAL (SELECT nullif(on_winner + on_others, 0) AS total) AS summed;
END
$$;

COMMENT ON FUNCTION skill._choice_forecasts IS
'The resolved rows that have an option, as one row for each source, question and time. probability
is what it gave the winner, and the loss half the sum of squared errors, both once rescaled.';
