CREATE OR REPLACE VIEW skill._seated AS
SELECT
    seat.is_series,
    seat.series,
    seat.forecaster AS member,
    seat.merit,
    seat.log_weight,
    seat.copy_group,
    seat.earned,
    coalesce(v.forecaster, seat.forecaster) AS forecaster,
    coalesce(v.age, 0) AS age,
    s.is_out IS TRUE AS is_out
FROM skill._seats AS seat
LEFT JOIN skill._versions AS v ON seat.forecaster = v.newest
LEFT JOIN skill._verdicts AS s
    ON coalesce(v.forecaster, seat.forecaster) = s.forecaster AND seat.series = s.series
WHERE s.is_out IS NOT TRUE OR (s.is_heard_if_sound AND NOT s.is_broken);

COMMENT ON VIEW skill._seated IS
'Whose forecast may be used for each member: its own, else that of its latest earlier version that
has one and is still heard.';
