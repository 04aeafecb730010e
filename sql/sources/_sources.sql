CREATE OR REPLACE VIEW skill._sources WITH (security_barrier) AS
SELECT
    forecaster,
    kind,
    knowledge_cutoff,
    in_use,
    pinned,
    retired_because,
    replaces IS NOT NULL AS is_successor
FROM skill._source
WHERE (SELECT skill._hidden_from(current_user) IS NULL) OR skill._has_rows(forecaster);

COMMENT ON VIEW skill._sources IS
'skill.source, without the names that row security hides from the reader. Cutoffs so hold in the
live views of anyone.';
