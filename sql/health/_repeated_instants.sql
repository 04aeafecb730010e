CREATE OR REPLACE FUNCTION skill._repeated_instants(questions text[])
RETURNS TABLE (forecaster text, question_id text, surplus bigint)
LANGUAGE plpgsql STABLE STRICT
SET plan_cache_mode = force_custom_plan
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT min(forecaster), min(question_id), count(*) - 1
    FROM skill._host_rows()
    WHERE question_id = ANY (questions)
        AND (is_resolved OR is_open) AND NOT is_void AND NOT is_choice
    -- Sorting by a number spares comparing texts. A collision could only miscount a warning.
    GROUP BY hashfloat8extended(
        coalesce(date_part('epoch', forecast_at), 0),
        hashtextextended(question_id, hashtext(forecaster)))
    -- Rows with a day or no time at all may be updates, unless their outcomes differ too.
    HAVING min(probability) <> max(probability) AND (
        bool_or(outcome) <> bool_and(outcome)
        OR timezone((SELECT skill._zone()), max(forecast_at))::time <> '00:00');
END
$$;

COMMENT ON FUNCTION skill._repeated_instants IS
'A row for each instant at which a source gave one of those yes/no questions two probabilities.';
