CREATE OR REPLACE VIEW skill._terms_of_a_fit AS
SELECT
    hashtextextended(row(
        (SELECT p FROM skill.policy AS p),
        array(SELECT row(b.role, b.bound_to)::text FROM skill.binding AS b ORDER BY 1),
        array(
            SELECT row(v.forecaster, v.member, v.earned)::text FROM skill._voices AS v
            WHERE NOT v.is_series
            ORDER BY 1
        ),
        array(
            SELECT row(s.forecaster, s.fresh_after)::text FROM skill._fresh_starts AS s
            ORDER BY 1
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
