CREATE OR REPLACE VIEW skill._terms_of_a_fit AS
SELECT
    hashtextextended(row(
        (SELECT p FROM skill.policy AS p),
        (SELECT jsonb_object_agg(b.role, b.bound_to) FROM skill.binding AS b),
        (
            SELECT jsonb_object_agg(v.forecaster, row(v.member, v.earned)) FROM skill._seated AS v
            WHERE NOT v.is_series
        ),
        (
            SELECT jsonb_object_agg(s.forecaster, s.fresh_after) FROM skill._fresh_starts AS s
            WHERE s.series = ''
        )
    )::text, 0) AS terms,
    (
        SELECT f.fitted_on FROM skill._fits AS f
        ORDER BY f.check_id DESC LIMIT 1
    ) AS fitted_on
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill._terms_of_a_fit IS
'One row: a number that changes with the policy, the binding or the members, and what the last fit
was made on.';
