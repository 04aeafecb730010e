CREATE OR REPLACE FUNCTION skill._clustering(cluster_by text)
RETURNS text
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    PERFORM skill._require('a head-to-head comparison', 'question');
    IF cluster_by IS NULL THEN
        RETURN CASE WHEN skill._bound('resolved_at') IS NULL THEN 'question' ELSE 'day' END;
    END IF;
    PERFORM skill._require('clusters by event', 'event') WHERE cluster_by = 'event';
    PERFORM skill._require_period('cluster_by, unless it is "question" or "event",', cluster_by)
    WHERE cluster_by NOT IN ('question', 'event');
    RETURN cluster_by;
END
$$;

COMMENT ON FUNCTION skill._clustering IS
'What a comparison takes as independent: as asked, else days of resolution, else questions.';
