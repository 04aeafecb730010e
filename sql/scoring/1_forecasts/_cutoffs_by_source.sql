CREATE OR REPLACE VIEW skill._cutoffs_by_source AS
SELECT jsonb_object_agg(forecaster, extract(EPOCH FROM unknown_from)) AS seconds
FROM skill._cutoffs()
WHERE skill._bound('resolved_at') IS NOT NULL;

COMMENT ON VIEW skill._cutoffs_by_source IS
'One row: skill._cutoffs, to be looked up by name. Without resolution times, none can apply.';
