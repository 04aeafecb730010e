CREATE OR REPLACE FUNCTION skill._summaries(
    policy skill.policy,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    fewest integer DEFAULT NULL,
    published boolean DEFAULT FALSE,
    with_answers boolean DEFAULT FALSE,
    with_forecasts boolean DEFAULT FALSE,
    with_spread boolean DEFAULT FALSE,
    against text DEFAULT NULL,
    with_adjustment boolean DEFAULT FALSE
)
RETURNS TABLE (
    forecaster text,
    is_listed boolean,
    rank bigint,
    n bigint,
    base_rate float8,
    brier float8,
    reference_brier float8,
    skill float8,
    std_error float8,
    brier_index float8,
    time_covered float8,
    -- For an interval: the error of skill where questions move together.
    spread float8,
    df bigint,
    -- For a check and a replay, packed.
    answers bytea,
    is_ordered boolean,
    forecasts bytea,
    -- As in skill._adjusted_scores.
    adjusted_rank bigint,
    shared bigint,
    adjusted_brier float8,
    peer_score float8,
    linked_to integer
)
LANGUAGE plpgsql STABLE
-- Planned for the arguments at hand, all that they do not ask for falls away.
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH scored AS (
        SELECT
            forecaster, ranked_loss, ranked_reference, loss, reference_loss, time_covered,
            time_silent, forecast_at, number, outcome, due_at,
            question_id, fresh, probability, first_at, row_serial, stood, tail
        FROM skill._scored(
            policy, since, until, only_topic, published => published, with_unscored => with_answers)
        WHERE against IS NULL
        UNION ALL
        SELECT *, NULL, NULL, NULL, NULL, NULL, NULL, NULL
        FROM skill._against(policy, against, since, until, only_topic) WHERE against IS NOT NULL
    ),
    sums AS MATERIALIZED (
        SELECT
            forecaster COLLATE "C",
            count(ranked_loss) AS n,
            count(ranked_loss) >= coalesce(fewest, policy.min_questions) AS is_listed,
            sum(covered * outcome::integer) / sum(covered) FILTER (WHERE outcome IS NOT NULL)
                AS base_rate,
            sum(covered * loss) / sum(covered) AS brier,
            sum(covered * reference_loss) / sum(covered) AS reference_brier,
            sum(covered) / sum(covered + time_silent) AS time_covered,
            regr_avgy(ranked_loss, ranked_reference) AS ranked,
            regr_avgx(ranked_loss, ranked_reference) AS reference,
            regr_syy(ranked_loss, ranked_reference) AS yy,
            regr_sxy(ranked_loss, ranked_reference) AS xy,
            regr_sxx(ranked_loss, ranked_reference) AS xx,
            CASE WHEN with_spread THEN array_agg(ranked_loss) END AS losses,
            CASE WHEN with_spread THEN array_agg(ranked_reference) END AS reference_losses,
            CASE WHEN with_spread THEN array_agg(forecast_at) END AS asked,
            CASE WHEN with_spread THEN array_agg(due_at) END AS due,
            CASE WHEN with_spread THEN array_agg(event) END AS events,
            array_agg(CASE WHEN question_id IS NOT NULL THEN number END) FILTER (WHERE is_adjusted)
                AS numbers,
            array_agg(covered) FILTER (WHERE is_adjusted) AS covers,
            array_agg(loss) FILTER (WHERE is_adjusted) AS said,
            -- Oldest first. Where times cannot tell, the host's own order does.
            CASE WHEN with_answers THEN string_agg(
                skill._packed_answer(
                    number, fresh, loss, time_covered, time_silent, tail, probability, forecast_at,
                    first_at),
                ''
                ORDER BY
                    at NULLS FIRST,
                    CASE WHEN at IS NULL OR question_id IS NULL THEN row_serial END NULLS FIRST,
                    number, loss
            ) END AS answers,
            CASE WHEN with_answers THEN
                bool_or(num_nonnulls(at, row_serial) > 0) FILTER (WHERE loss IS NOT NULL)
            END AS is_ordered,
            CASE WHEN with_forecasts THEN string_agg(stood, '') END AS forecasts
        FROM scored LEFT JOIN skill._events AS e (question) ON with_spread AND question = number,
            LATERAL (
                SELECT
                    coalesce(due_at, forecast_at) AS at,
                    CASE WHEN reference_loss IS NOT NULL THEN time_covered END AS covered,
                    with_adjustment AND reference_loss IS NOT NULL AS is_adjusted
            ) AS derived
        GROUP BY 1
    )
    SELECT
        forecaster, is_listed,
        CASE WHEN is_listed AND score IS NOT NULL THEN
            rank() OVER (PARTITION BY is_listed ORDER BY skill._rank_key(score) DESC NULLS LAST)
        END,
        n, base_rate, brier, reference_brier, score,
        -- The delta method for a ratio of means: the spread of loss - ratio * reference loss.
        sqrt(greatest(yy - 2 * ratio * xy + ratio ^ 2 * xx, 0) / nullif(n * (n - 1), 0))
            / nullif(reference, 0),
        skill.brier_index(brier), time_covered, error / nullif(n * reference, 0), df,
        answers, is_ordered, forecasts, adjusted_rank, shared, adjusted_brier, peer_score, linked_to
    FROM sums LEFT JOIN skill._adjusted_scores((
        SELECT array_agg((forecaster, is_listed, numbers, covers, said)::skill._source_answers)
        FROM sums WHERE numbers IS NOT NULL
    )) AS adjusted USING (forecaster), LATERAL (
        SELECT
            skill.skill_score(ranked, reference) AS score,
            ranked / nullif(reference, 0) AS ratio
    ) AS derived, skill._spread(losses, reference_losses, ratio, asked, due, events)
    WHERE n > 0 OR skill._is_named(forecaster);
END
$$;

COMMENT ON FUNCTION skill._summaries IS
'One row for each source: its place on the leaderboard if it has fewest questions, or the policy''s
minimum, and for a check all else that it needs of this one pass.';
