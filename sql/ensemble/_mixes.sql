CREATE OR REPLACE FUNCTION skill._mixes(choices boolean)
RETURNS TABLE (
    question_id text, option text, members bigint, mean float8, weighted float8, probability float8
)
LANGUAGE sql STABLE
AS $$
    WITH offers AS (
        SELECT
            question_id, NULL AS option, member, age, merit, log_weight, forecast_at, counts,
            2 AS options, probability, row_serial, row_label
        FROM skill._offers WHERE NOT choices AND kind = 'yes or no'
        UNION ALL
        SELECT *, NULL, NULL FROM skill._choice_offers WHERE choices
    ),
    latest AS (
        SELECT DISTINCT ON (question_id, option, member)
            question_id, option, options,
            CASE WHEN counts THEN merit END AS merit,
            CASE WHEN counts THEN skill._flushed(probability) END AS said,
            CASE WHEN counts THEN log_weight END
            + (SELECT decay FROM skill.ensemble_fit)
            * coalesce(skill._days_between('epoch', forecast_at), 0) AS trust
        FROM offers
        ORDER BY
            question_id, option, member, counts DESC, age,
            forecast_at DESC NULLS LAST, row_serial DESC, row_label COLLATE "C" DESC,
            probability DESC
    ),
    shared AS (
        SELECT
            *,
            -- Only differences in age matter. Beside the most trusted one, no share underflows.
            exp(greatest(trust - max(trust) OVER (PARTITION BY question_id, option), -100))
                AS share,
            skill._log_odds(said, options) AS log_odds
        FROM latest
    ),
    mixed AS (
        SELECT
            question_id, option, count(said) AS members, avg(said) AS mean,
            skill._mix(sum(merit * said), sum(merit), avg(said)) AS weighted,
            sum(share * log_odds) / sum(share) FILTER (WHERE log_odds IS NOT NULL) AS log_odds
        FROM shared
        GROUP BY question_id, option
    )
    SELECT question_id, option, members, mean, weighted, CASE (SELECT ensemble FROM skill.policy)
        WHEN 'weighted' THEN weighted
        ELSE 1 / (1 + exp(
            -- The bias is towards YES, which a choice does not have.
            CASE WHEN choices THEN 0 ELSE -(SELECT bias FROM skill.ensemble_fit) END
            - (SELECT sharpness FROM skill.ensemble_fit) * log_odds))
    END
    FROM mixed
$$;

COMMENT ON FUNCTION skill._mixes IS
'The mix of each member''s latest valid forecast: on each open yes/no question or, with choices, on
each option as if it were one.';
