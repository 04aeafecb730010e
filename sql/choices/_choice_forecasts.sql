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
    bad_value text,
    choice skill._choice
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET work_mem = '64MB'
SET enable_nestloop = off
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF NOT skill._has_choices() THEN
        RETURN;
    END IF;

    RETURN QUERY
    WITH options AS MATERIALIZED (
        -- With a bit for each option, one that is repeated shows without a sort.
        SELECT *, set_bit(repeat('0', options)::varbit, place - 1, 1) AS mark FROM skill._options
    ),
    forecasts AS (
        SELECT
            max(f.row_serial) AS row_serial, max(f.row_label COLLATE "C") AS row_label,
            f.forecaster COLLATE "C", f.question_id COLLATE "C", min(f.topic COLLATE "C") AS topic,
            nullif(coalesce(f.forecast_at, '-infinity'), '-infinity') AS forecast_at,
            min(f.resolved_at) FILTER (WHERE f.outcome) AS won_at, max(f.resolved_at) AS ended_at,
            bool_or(f.is_void) AS is_void, min(f.opened_at) AS opened_at,
            min(f.closes_at) AS closes_at, count(*)::integer AS host_rows,
            bit_count(bit_or(o.mark)) AS named,
            CASE WHEN min(f.probability) < 0 THEN -1 ELSE max(f.probability) END AS extreme,
            count(f.outcome) = count(*) AS has_outcome,
            bool_or(NOT f.outcome) FILTER (WHERE o.option = o.winner) AS denies_the_winner,
            coalesce(sum(p) FILTER (WHERE o.option = o.winner), 0) AS on_winner,
            coalesce(sum(p) FILTER (WHERE (o.option = o.winner) IS NOT TRUE), 0) AS on_others,
            coalesce(sum(p * p) FILTER (WHERE o.option <> o.winner), 0) AS squares
        FROM skill._forecasts() AS f
        LEFT JOIN options AS o ON o.question_id = f.question_id AND o.option = f.option
        -- PostgreSQL raises an error when a square underflows or overflows.
        CROSS JOIN LATERAL (
            SELECT CASE WHEN f.probability BETWEEN 1e-30::float8 AND 1 THEN f.probability END AS p
        ) AS safe
        WHERE f.is_choice AND f.is_resolved
        GROUP BY 3, 4, 6
    )
    SELECT
        row_serial, row_label COLLATE "default", forecaster COLLATE "default",
        f.question_id COLLATE "default", topic COLLATE "default", on_winner / total,
        -- An option can be ruled out long before the winner is known.
        forecast_at, coalesce(won_at, known_at, ended_at), is_void, opened_at, closes_at,
        coalesce(skill._bad_value(extreme, has_outcome), CASE
            WHEN f.question_id IS NULL THEN 'no_question'
            WHEN named < host_rows THEN 'repeated_option'
            WHEN skill._sums_to_one(total) IS NOT TRUE THEN 'bad_sum'
            WHEN winners > 1 THEN 'several_winners'
            WHEN winners = 0 OR denies_the_winner THEN 'no_winner'
            WHEN options = 1 THEN 'one_option'
        END),
        ROW(
            (on_others * on_others + squares) / (2 * total * total), host_rows,
            question, options, family, answer, winner COLLATE "default")::skill._choice
    FROM forecasts AS f
    LEFT JOIN options AS q ON q.question_id = f.question_id AND q.place = 1
    CROSS JOIN LATERAL (SELECT nullif(on_winner + on_others, 0) AS total) AS summed;
END
$$;

COMMENT ON FUNCTION skill._choice_forecasts IS
'The resolved rows that have an option, as one row for each source, question and time. probability
is what it gave the winner, and the loss half the sum of squared errors, both once rescaled.';
