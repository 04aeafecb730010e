CREATE OR REPLACE FUNCTION skill._said()
RETURNS TABLE (
    forecaster text,
    question_id text,
    made timestamptz,
    option text,
    place integer,
    probability float8,
    outcome boolean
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
    WITH forecasts AS (
        SELECT
            forecaster COLLATE "C", question_id COLLATE "C",
            coalesce(forecast_at, '-infinity') AS made, sum(probability) AS total,
            array_agg(option) AS named, array_agg(skill._flushed(probability)) AS given
        FROM skill._forecasts()
        WHERE is_choice AND is_resolved AND probability BETWEEN 0 AND 1
        GROUP BY 1, 2, 3
        HAVING skill._sums_to_one(sum(probability))
    )
    SELECT
        forecaster COLLATE "default", f.question_id COLLATE "default", made,
        option COLLATE "default", place::integer,
        coalesce(given[array_position(named, option)] / total, 0), option = winner
    FROM forecasts AS f
    INNER JOIN skill._choice_questions AS q ON q.question_id = f.question_id
    CROSS JOIN unnest(names) WITH ORDINALITY AS o (option, place);
END
$$;

COMMENT ON FUNCTION skill._said IS
'What each resolved choice forecast gave every option of its question, rescaled; 0 if it left that
out. Join it to those that count by source, question and made, which is never NULL.';
