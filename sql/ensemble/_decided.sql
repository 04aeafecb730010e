CREATE OR REPLACE VIEW skill._decided AS
SELECT forecaster FROM skill._verdicts
WHERE NOT is_series
UNION ALL
SELECT forecaster FROM skill._sources
WHERE kind = 'reference' OR retired_because IS NOT NULL OR is_successor;

COMMENT ON VIEW skill._decided IS
'Names whose place on questions is for skill._seats to say. Any other is a newcomer that no
check has seen yet.';
