CREATE OR REPLACE FUNCTION skill._without_figure(heard text[])
RETURNS SETOF text
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_sort = on -- Otherwise the planner may walk the whole host by an index.
AS $$
DECLARE
    -- Once a question has closed, nobody can give it a figure any more.
    wanted constant text[] := ARRAY(
        SELECT question_id FROM skill._current_facts()
        WHERE NOT is_resolved AND question_id IS NOT NULL AND (closes_at <= now()) IS NOT TRUE);
BEGIN
    RETURN QUERY
    SELECT question_id FROM skill._offers(wanted) WHERE wanted <> '{}'
    GROUP BY question_id
    HAVING NOT bool_or(
        is_valid AND coalesce(forecaster = ANY (heard), priority > 0)
        AND (NOT is_choice OR cardinality(named) > 1));
END
$$;

COMMENT ON FUNCTION skill._without_figure IS
'The open questions on which nobody who is heard has a valid forecast. A check names those who are
heard, since it has yet to store its verdicts. With NULL, the stored verdicts tell.';
