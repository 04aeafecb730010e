CREATE OR REPLACE FUNCTION skill._facts_of(wanted text[], onlookers text[])
RETURNS SETOF skill._fact_store
LANGUAGE plpgsql STABLE STRICT
SET plan_cache_mode = force_custom_plan
SET enable_sort = on -- Else it may walk the whole host by an index, to spare a sort.
AS $$
BEGIN
    RETURN QUERY
    SELECT NULL::bigint, f.*, NULL::boolean, NULL::boolean FROM skill._facts(onlookers) AS f
    WHERE skill._is_among(question, question_id, wanted);
END
$$;

COMMENT ON FUNCTION skill._facts_of IS
'skill._facts of some questions, planned for that list. It leaves the store''s own columns empty.';
