CREATE OR REPLACE VIEW skill._offers AS
SELECT
    f.row_serial,
    f.row_label,
    f.question_id,
    f.probability,
    f.forecast_at,
    f.is_choice,
    f.option,
    v.age,
    coalesce(v.member, f.forecaster) AS member,
    coalesce(v.merit, 0) AS merit,
    coalesce(v.log_weight, 0) AS log_weight,
    skill._is_usable(f.probability, f.forecast_at, f.resolved_at, f.closes_at) AND (
        v.member IS NOT NULL
        -- A newcomer that is admitted need not wait for a check.
        OR (SELECT p.newcomers = 'admit' FROM skill.policy AS p)
        AND skill._is_named(f.forecaster)
        AND f.forecaster NOT IN (SELECT decided.forecaster FROM skill._decided AS decided)
    ) AS counts
FROM skill._open_rows AS f
LEFT JOIN skill._voices AS v ON f.forecaster = v.forecaster AND NOT v.is_series
-- With a plain NOT, the planner expects one row, and goes through all the members for each.
WHERE f.question_id IS NOT NULL AND f.is_answered::integer <> 1;

COMMENT ON VIEW skill._offers IS
'Every forecast on an open question, and whether the ensemble may use it.';
