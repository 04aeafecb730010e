CREATE OR REPLACE FUNCTION skill._facts_of(wanted text[], onlookers text[])
RETURNS SETOF skill._fact_store
LANGUAGE plpgsql STABLE STRICT
SET plan_cache_mode = force_custom_plan
SET enable_sort = on -- Otherwise the planner may walk the whole host by an index.
AS $$
BEGIN
    RETURN QUERY
    SELECT NULL::bigint, f.*, NULL::boolean, NULL::boolean FROM skill._facts(onlookers) AS f
    -- The second test alone would do, but only the first can use the host's index.
    WHERE (question_id = ANY (wanted) OR question_id IS NULL) AND question = ANY (wanted);
END
$$;

COMMENT ON FUNCTION skill._facts_of IS
'skill._facts of some questions, planned for that list. It leaves the store''s own columns empty.';
