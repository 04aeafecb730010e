CREATE OR REPLACE FUNCTION skill._mixes(choices boolean)
RETURNS TABLE (
    question_id text, option text, members bigint, lowest float8, highest float8, mean float8,
    weighted float8, probability float8
)
LANGUAGE sql STABLE
AS $$
    WITH offers AS (
        SELECT
            question_id, NULL AS option, member, age, merit, log_weight, copy_group, priority,
            forecast_at, counts, 2 AS options, probability, row_serial, row_label
        FROM skill._offers() WHERE NOT choices AND NOT is_choice
        UNION ALL
        SELECT *, NULL, NULL FROM skill._choice_offers WHERE choices
    ),
    latest AS (
        SELECT DISTINCT ON (question_id, option, member)
            question_id, option, options, copy_group, counts AND priority = 1 AS is_reference,
            CASE WHEN copy_group IS NULL THEN member END AS original,
            CASE WHEN counts THEN merit END AS merit, exp(log_weight) AS weight,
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
    -- Only differences in age matter. Beside the most trusted one, no share underflows.
    trusted AS (
        SELECT *, CASE WHEN said IS NOT NULL THEN
            exp(greatest(trust - max(trust) OVER (PARTITION BY question_id, option), -100))
        END AS strength
        FROM latest
    ),
    -- Copies are one voice. Those of them that have answered share its weight.
    voiced AS (
        SELECT
            *, strength / count(said) OVER voice AS share, avg(strength) OVER voice AS voice_share,
            CASE WHEN row_number() OVER voice = 1 THEN avg(said) OVER voice END AS voice_said
        FROM trusted
        WINDOW voice AS (PARTITION BY question_id, option, copy_group, original)
    ),
    mixed AS (
        SELECT
            question_id, option, count(said) AS members,
            min(said) AS lowest, max(said) AS highest, avg(said) AS mean,
            skill._mix(sum(merit * said), sum(merit), avg(said)) AS weighted,
            bool_or(is_reference) AS is_of_references, 0.02::float8 / min(options) AS clip,
            sum(share) ^ 2 / sum(share * voice_share) AS voices,
            sum(share * weight) / sum(share) AS mean_weight,
            -- A majority that says 0 does not tell how small the risk is, so the mean stands in.
            coalesce(
                nullif(nullif(percentile_cont(0.5) WITHIN GROUP (ORDER BY voice_said), 0), 1),
                avg(voice_said)
            ) AS median,
            array_agg(said) FILTER (WHERE said IS NOT NULL) AS probabilities,
            array_agg(share) FILTER (WHERE said IS NOT NULL) AS shares
        FROM voiced
        GROUP BY question_id, option
    )
    SELECT question_id, option, members, lowest, highest, mean, weighted, CASE
        -- No fit knows the references.
        WHEN is_of_references OR (SELECT ensemble = 'weighted' FROM skill.policy) THEN weighted
        ELSE skill._pooled(
            (
                -- The clip keeps one certain member from overruling the rest.
                SELECT sum(
                    share * skill._log_odds(said, least(clip, median), greatest(1 - clip, median))
                ) / sum(share)
                FROM (SELECT unnest(probabilities), unnest(shares)) AS each (said, share)
            ),
            voices, mean_weight, (SELECT sharpness FROM skill.ensemble_fit),
            -- The bias is towards YES, which a choice does not have.
            CASE WHEN choices THEN 0 ELSE (SELECT bias FROM skill.ensemble_fit) END,
            (SELECT lone_sharpness FROM skill.ensemble_fit),
            (SELECT usual_voices FROM skill.ensemble_fit))
    END
    FROM mixed
$$;

COMMENT ON FUNCTION skill._mixes IS
'The mix of each member''s latest valid forecast: on each open yes/no question or, with choices, on
each option as if it were one.';
