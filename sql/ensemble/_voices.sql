CREATE OR REPLACE VIEW skill._voices AS
SELECT
    seat.is_series,
    seat.series,
    seat.forecaster AS member,
    seat.merit,
    seat.log_weight,
    seat.earned,
    coalesce(v.forecaster, seat.forecaster) AS forecaster,
    coalesce(v.age, 0) AS age
FROM skill._seats AS seat
LEFT JOIN skill._versions AS v ON seat.forecaster = v.newest
LEFT JOIN skill._verdicts AS s ON v.forecaster = s.forecaster AND seat.series = s.series
WHERE (s.standing IN ('shadow', 'retired') AND NOT s.pinned) IS NOT TRUE;

COMMENT ON VIEW skill._voices IS
'Whose forecast may be used for each member: its own, else that of its latest earlier version that
has one and is not out.';
