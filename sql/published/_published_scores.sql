CREATE OR REPLACE FUNCTION skill._published_scores()
RETURNS TABLE (
    ensemble text, forecaster text, n bigint, brier float8, reference_brier float8, skill float8,
    time_covered float8
)
LANGUAGE plpgsql STABLE
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF NOT EXISTS (SELECT FROM skill._figures) THEN
        RETURN;
    END IF;
    PERFORM skill._require('the published score', 'question');

    RETURN QUERY
    -- After an early resolution, a mix stands on for the shortest of its sources' tails, since any
    -- update would move it.
    WITH spans AS (
        SELECT
            forecaster, stands_from, stands_until, loss, probability, chances, number, open_share,
            weight, family, result, outcome, options, winner, is_catch_all,
            min(stands_from) FILTER (WHERE forecaster IS NULL) OVER question AS began,
            CASE WHEN has_tail THEN
                min(stands_until) FILTER (WHERE forecaster IS NOT NULL AND has_tail) OVER question
            END AS mix_lapses
        FROM skill._answer_spans(with_published => TRUE),
            LATERAL (SELECT is_last AND tail >= 0) AS derived (has_tail)
        -- A withdrawal has no loss: it only ends the figure before it.
        WHERE loss IS NOT NULL AND question_id IN (SELECT question_id FROM skill._figures)
            AND (forecaster IN (SELECT forecaster FROM skill._sources WHERE kind = 'reference'))
                IS NOT TRUE
        WINDOW question AS (PARTITION BY number)
    ),
    questions AS (SELECT * FROM spans WHERE forecaster IS NULL AND stands_from = began),
    -- The rivals start when the record does.
    rivals AS (
        SELECT *, greatest(stands_from, began) AS since FROM spans
        WHERE forecaster IS NOT NULL AND stands_until > began
    ),
    -- The mean of everyone moves whenever a forecast starts or stops standing.
    means AS (
        SELECT
            number, option, at AS since, lead(at) OVER so_far AS until,
            sum(sum(step * said)) OVER so_far / nullif(sum(sum(step)) OVER so_far, 0) AS said
        FROM rivals,
            unnest(options, coalesce(chances, ARRAY[probability])) AS each (option, said),
            LATERAL (VALUES (since, 1), (coalesce(mix_lapses, stands_until), -1))
                AS event (at, step)
        GROUP BY number, option, at
        WINDOW so_far AS (PARTITION BY number, option ORDER BY at)
    ),
    entries (ensemble, forecaster, number, since, until, loss) AS (
        -- A new fit moves the figure each night, with no news. That must not cut its tail shorter.
        SELECT 'published', NULL, number, stands_from, greatest(stands_until, mix_lapses), loss
        FROM spans WHERE forecaster IS NULL
        UNION ALL
        SELECT 'everyone_equally', NULL, number, since, until, sum(coalesce(
            skill.brier_loss(said, outcome), skill.brier_loss(said, option = winner) / 2))
        FROM means INNER JOIN questions USING (number) WHERE said IS NOT NULL
        GROUP BY number, since, until
        UNION ALL
        SELECT 'best_in_hindsight', forecaster, number, since, stands_until, loss FROM rivals
    ),
    sums AS (
        SELECT
            ensemble, forecaster, result, sum(weight * lost) AS lost,
            sum(weight * greatest(open_share, until)) AS with_silence,
            (family, result, cardinality(options), is_catch_all, sum(weight * covered), count(*))
                ::skill._outcome_sums AS own
        FROM (
            SELECT
                ensemble, forecaster, number, max(until) AS until,
                sum(skill._share(since, until)) AS covered,
                sum(skill._share(since, until) * loss) AS lost
            FROM entries GROUP BY ensemble, forecaster, number
        ) AS answers INNER JOIN questions AS q (published_by) USING (number)
        GROUP BY ensemble, forecaster, family, result, options, is_catch_all
    )
    SELECT
        ensemble, forecaster, sum((own).questions)::bigint, sum(lost) / sum(covered),
        sum(covered * reference_loss) / sum(covered),
        skill.skill_score(
            sum(lost + silent * reference_loss), sum((covered + silent) * reference_loss)),
        sum(covered) / sum(covered + silent)
    FROM (
        SELECT ensemble, coalesce(forecaster, '') AS whose, array_agg(own) AS pool
        FROM sums GROUP BY 1, 2
    ) AS pools
    CROSS JOIN skill._base_rates(pool, (SELECT min_questions FROM skill.policy))
    INNER JOIN (SELECT *, coalesce(forecaster, '') AS whose FROM sums) AS named
        USING (ensemble, whose, result),
    LATERAL (SELECT (own).covered, greatest(with_silence - (own).covered, 0))
        AS time (covered, silent)
    GROUP BY ensemble, forecaster;
END
$$;

COMMENT ON FUNCTION skill._published_scores IS
'The published figure and its rivals, which are the mean of everyone and each source, against their
own base rates. Only questions on which the figure counts take part.';
