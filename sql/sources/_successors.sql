CREATE OR REPLACE FUNCTION skill._successors()
RETURNS TABLE (forecaster text, replaces text)
-- The planner would expect hundreds, and their lines of versions to run to tens of thousands.
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 2
AS $$
BEGIN
    RETURN QUERY
    SELECT s.forecaster, s.replaces FROM skill._sources AS s WHERE s.replaces IS NOT NULL;
END
$$;

COMMENT ON FUNCTION skill._successors IS 'Each source that replaces another, and which.';
