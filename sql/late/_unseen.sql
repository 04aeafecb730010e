CREATE OR REPLACE FUNCTION skill._unseen(facts skill._fact_store[])
RETURNS skill._fact_store[]
LANGUAGE plpgsql STABLE STRICT
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
BEGIN
    RETURN (
        SELECT array_agg(f) FROM unnest(facts) AS f
        WHERE question_id IS NOT NULL AND (outcome IS NOT NULL OR winner IS NOT NULL)
            AND NOT EXISTS (
                SELECT FROM skill._seen
                WHERE fingerprint = f.fingerprint AND binding = (TABLE skill._binding_hash)));
END
$$;

COMMENT ON FUNCTION skill._unseen IS
'The questions among those whose outcome is known, and whose rows no check has seen as they are
now; or NULL.';
