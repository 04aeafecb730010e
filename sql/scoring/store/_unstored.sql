CREATE OR REPLACE FUNCTION skill._unstored(questions skill._question[])
RETURNS skill._question[]
LANGUAGE plpgsql STABLE
-- The plan may have been made while the store was empty.
SET enable_seqscan = off
SET jit = off
AS $$
BEGIN
    RETURN (
        SELECT array_agg(q) FROM unnest(questions) AS q
        WHERE (SELECT TRUE FROM skill._stored_answers WHERE fingerprint = q.fingerprint LIMIT 1)
            IS NULL);
END
$$;

COMMENT ON FUNCTION skill._unstored IS
'The questions among those that have no stored answer under their fingerprint, or NULL.';
