CREATE OR REPLACE VIEW skill._voices AS
SELECT
    w.is_series,
    w.series,
    w.forecaster AS member,
    w.weight,
    coalesce(v.forecaster, w.forecaster) AS forecaster,
    coalesce(v.age, 0) AS age
FROM skill._weights AS w
LEFT JOIN skill._versions AS v ON w.forecaster = v.newest
LEFT JOIN skill._standing AS s ON v.forecaster = s.forecaster AND w.series = s.series
WHERE (s.standing IN ('shadow', 'retired') AND NOT s.pinned) IS NOT TRUE;

COMMENT ON VIEW skill._voices IS
'Whose forecast may be used for each member: its own, else that of its latest earlier version that
has one and is not out.';
