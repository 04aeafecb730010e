CREATE OR REPLACE VIEW skill._sources WITH (security_barrier) AS
WITH reader AS MATERIALIZED (
    SELECT skill._hidden_from(current_user) IS NULL AS sees_all
)

SELECT
    s.forecaster,
    s.kind,
    s.knowledge_cutoff,
    s.in_use,
    s.pinned,
    s.retired_because,
    CASE WHEN reader.sees_all OR skill._has_rows(s.replaces) THEN s.replaces END AS replaces
FROM skill.source AS s
INNER JOIN reader ON reader.sees_all OR skill._has_rows(s.forecaster);

COMMENT ON VIEW skill._sources IS
'skill.source, without the names that row security hides from the reader. Cutoffs and versions so
hold in the live views of anyone.';
