CREATE OR REPLACE FUNCTION skill._cutoffs()
RETURNS TABLE (forecaster text, unknown_from timestamptz)
-- Inlined, it would look up the time zone for every forecast, or else rule out parallel plans.
LANGUAGE plpgsql STABLE ROWS 10
AS $$
BEGIN
    RETURN QUERY
    SELECT s.forecaster, timezone(skill._zone(), (s.knowledge_cutoff + 1)::timestamp)
    FROM skill._sources AS s
    WHERE s.knowledge_cutoff IS NOT NULL;
END
$$;

COMMENT ON FUNCTION skill._cutoffs IS
'The first instant after each knowledge cutoff: answers from then on were unknown to the source.';
