CREATE OR REPLACE FUNCTION skill._forget_all_but(facts bigint[], answers bigint[])
RETURNS void
LANGUAGE plpgsql
-- To pick rows takes the right to read them, which cron has only through the views.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan
AS $$
BEGIN
    PERFORM skill._require_cron('store answers');
    DELETE FROM skill._fact_store WHERE (fingerprint = ANY (facts)) IS NOT TRUE;
    DELETE FROM skill._answer_store WHERE (fingerprint = ANY (answers)) IS NOT TRUE;
    DELETE FROM skill._seen_resolved
    WHERE (fingerprint = ANY (facts) AND binding = (TABLE skill._binding_hash)) IS NOT TRUE;
END
$$;

COMMENT ON FUNCTION skill._forget_all_but IS 'Deletes what is stored under any other fingerprint.';

REVOKE ALL ON FUNCTION skill._forget_all_but FROM public;
