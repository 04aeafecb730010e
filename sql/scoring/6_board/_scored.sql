CREATE OR REPLACE FUNCTION skill._scored(
    policy skill.policy,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    sources text[] DEFAULT NULL,
    apart_by text DEFAULT NULL
)
RETURNS TABLE (
    -- Skill is 1 - the sum of the first / that of the second. Silence scores as the reference does.
    ranked_loss float8,
    ranked_reference float8,
    reference_loss float8,
    part text, -- What apart_by names: its topic, its kind, or whether it is fresh.
    -- As in skill._answers, but the two times are multiplied by the weight.
    forecaster text, loss float8, probability float8, time_covered float8, time_silent float8,
    forecast_at timestamptz, number integer, has_id boolean, event integer, outcome boolean,
    due_at timestamptz, weight float8
)
LANGUAGE sql STABLE
AS $$
    WITH answers AS MATERIALIZED (
        SELECT
            CASE apart_by
                WHEN 'topic' THEN topic WHEN 'fresh' THEN is_fresh::text
                WHEN 'kind' THEN CASE WHEN options IS NULL THEN 'yes or no' ELSE 'choice' END
            END AS part,
            forecaster COLLATE "C", loss, probability, weight, forecast_at, number,
            weight * time_covered AS time_covered, weight * time_silent AS time_silent,
            question_id IS NOT NULL AS has_id, event, outcome, due_at,
            family, result, cardinality(options) AS options, is_catch_all,
            skill._in_slice(due_at, topic, since, until, only_topic) AS in_slice
        FROM skill._answers(policy, CASE WHEN policy.reference <> 'pooled' THEN sources END)
        WHERE loss IS NOT NULL
    ),
    -- "own" and "pooled" are the base rates of a pool: a source's answers in the slice, or all.
    pools AS NOT MATERIALIZED (
        SELECT *, CASE
            WHEN policy.reference = 'pooled'
                THEN row(CASE apart_by WHEN 'topic' THEN part END)::text
            WHEN apart_by IS NULL THEN forecaster ELSE row(forecaster, part)::text
        END COLLATE "C" AS pool
        FROM answers WHERE policy.reference <> 'known' AND in_slice
    ),
    -- A choice counts once in the size of its family, however many sources answered it.
    results AS (
        SELECT pool, family, result, options, is_catch_all, sum(time_covered) AS covered FROM pools
        GROUP BY 1, 2, 3, 4, 5, CASE WHEN options IS NOT NULL THEN number END
    ),
    sums AS (
        SELECT pool, (family, result, options, is_catch_all, sum(covered), count(*))
            ::skill._outcome_sums AS of_a_result
        FROM results GROUP BY pool, family, result, options, is_catch_all
    ),
    rates AS MATERIALIZED (
        SELECT pool, result, reference_loss
        FROM (SELECT pool, array_agg(of_a_result) AS sums FROM sums GROUP BY pool) AS by_pool,
            skill._base_rates(sums, policy.min_questions)
    ),
    -- "known" counts only what was due when the forecast was made, from 1 for each outcome.
    -- Silent time weighs too, so that a source that answers late meets the same rate.
    -- An answer is two steps in time, and at one instant the forecast comes first.
    steps AS (
        SELECT *, 1 + sum(added) OVER (
            PARTITION BY forecaster, result ORDER BY at, resolves ROWS UNBOUNDED PRECEDING) AS alike
        FROM answers, LATERAL (
            VALUES (forecast_at, FALSE, 0), (due_at, TRUE, time_covered + time_silent)
        ) AS step (at, resolves, added)
        WHERE policy.reference = 'known'
    ),
    known AS (
        -- A weight that rises by w to c adds w (2c - w) to the sum of squares.
        SELECT *, skill._rates_loss(
            alike, coalesce(options, 2) + sum(added) OVER so_far,
            coalesce(options, 2) + sum(added * (2 * alike - added)) OVER so_far) AS reference_loss
        FROM steps
        WINDOW so_far AS (
            PARTITION BY forecaster, family ORDER BY at, resolves ROWS UNBOUNDED PRECEDING)
    ),
    referenced AS (
        SELECT
            reference_loss, part, forecaster, loss, probability, time_covered, time_silent,
            forecast_at, number, has_id, event, outcome, due_at, weight
        FROM pools INNER JOIN rates USING (pool, result)
        UNION ALL
        SELECT
            reference_loss, part, forecaster, loss, probability, time_covered, time_silent,
            forecast_at, number, has_id, event, outcome, due_at, weight
        FROM known WHERE in_slice AND NOT resolves AND forecast_at IS NOT NULL
    )
    SELECT
        time_covered * loss + time_silent * reference_loss,
        (time_covered + time_silent) * reference_loss, *
    FROM referenced WHERE sources IS NULL OR forecaster = ANY (sources)
$$;

COMMENT ON FUNCTION skill._scored IS
'The answers of a slice that can be ranked, each with its reference''s loss. With apart_by, each
part has base rates of its own.';
