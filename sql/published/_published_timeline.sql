CREATE OR REPLACE FUNCTION skill._published_timeline(
    due_from timestamptz DEFAULT NULL, due_before timestamptz DEFAULT NULL
)
RETURNS TABLE (
    number integer,
    since float8, until float8, -- As parts of the life.
    -- In that time, or NULL where it had no figure.
    published_loss float8, mean_loss float8, best_loss float8,
    best_source text,
    -- As in skill._answers.
    weight float8, open_share float8, due_at timestamptz, event integer, family integer,
    result integer, options integer, is_catch_all boolean
)
LANGUAGE sql STABLE
AS $$
    -- After an early resolution, a mix stands on for the shortest of its sources' tails, since any
    -- update would move it.
    WITH spans AS (
        SELECT
            forecaster, stands_from, stands_until, loss, probability, chances, number, open_share,
            weight, due_at, event, family, result, outcome, options, winner, is_catch_all,
            min(stands_from) FILTER (WHERE forecaster IS NULL) OVER question AS began,
            CASE WHEN has_tail THEN
                min(stands_until) FILTER (WHERE forecaster IS NOT NULL AND has_tail) OVER question
            END AS mix_lapses
        FROM skill._answer_spans(with_published => TRUE),
            LATERAL (SELECT is_last AND tail >= 0) AS derived (has_tail)
        -- A withdrawal has no loss: it only ends the figure before it.
        WHERE loss IS NOT NULL AND question_id IN (SELECT question_id FROM skill._figures)
            AND skill._in_slice(due_at, NULL, due_from, due_before, NULL)
            AND (forecaster IN (SELECT forecaster FROM skill._sources WHERE kind = 'reference'))
                IS NOT TRUE
        WINDOW question AS (PARTITION BY number)
    ),
    questions AS (
        SELECT DISTINCT ON (number) * FROM spans WHERE forecaster IS NULL ORDER BY number
    ),
    -- A forecast starts to stand with a step of 1, and stops with one of -1. The rivals start when
    -- the record does. A new fit moves the figure each night, which must not cut its tail shorter.
    steps AS (
        SELECT forecaster, number, weight, loss, options, probability, chances, at, step
        FROM spans, LATERAL (
            VALUES (greatest(stands_from, began), 1), (
                CASE WHEN forecaster IS NULL THEN greatest(stands_until, mix_lapses)
                    ELSE coalesce(mix_lapses, stands_until) END, -1)
        ) AS either (at, step)
        WHERE stands_until > began
    ),
    by_option AS (
        SELECT
            number, option, at AS since, lead(at) OVER so_far AS until,
            sum(sum(step * said) FILTER (WHERE forecaster IS NOT NULL)) OVER so_far
            / nullif(sum(sum(step) FILTER (WHERE forecaster IS NOT NULL)) OVER so_far, 0) AS mean,
            sum(sum(step * loss) FILTER (WHERE forecaster IS NULL)) OVER so_far
            / nullif(sum(sum(step) FILTER (WHERE forecaster IS NULL)) OVER so_far, 0) AS published
        FROM steps, unnest(options, coalesce(chances, ARRAY[probability])) AS each (option, said)
        GROUP BY number, option, at
        WINDOW so_far AS (PARTITION BY number, option ORDER BY at)
    ),
    losses AS (
        SELECT *, coalesce(sum((until - since) * of_the_mean) OVER (
            PARTITION BY number ORDER BY since ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ), 0) AS lost_before
        FROM (
            SELECT number, since, until, abs(min(published)) AS published, sum(coalesce(
                skill.brier_loss(mean, outcome), skill.brier_loss(mean, option = winner) / 2
            )) AS of_the_mean
            FROM by_option INNER JOIN questions USING (number)
            GROUP BY number, since, until
        ) AS stretches
    ),
    -- The source that gained most on the mean. A passer-by would be the mean under another name.
    best AS (
        SELECT forecaster
        FROM steps INNER JOIN losses ON losses.number = steps.number AND since = at
        WHERE forecaster IS NOT NULL
        GROUP BY forecaster
        ORDER BY
            count(DISTINCT steps.number) >= (SELECT min_questions FROM skill.policy) DESC,
            round(sum(weight * step * (at * loss - lost_before))::numeric, 7) DESC,
            round(sum(-weight * step * at)::numeric, 7) DESC, forecaster COLLATE "C"
        LIMIT 1
    ),
    with_the_best AS (
        SELECT losses.*, abs(sum(change) OVER so_far / nullif(sum(step) OVER so_far, 0)) AS its_own
        FROM losses LEFT JOIN (
            SELECT number, at, sum(step), sum(step * loss) FROM steps
            WHERE forecaster = (TABLE best) GROUP BY number, at
        ) AS its (number, since, step, change) USING (number, since)
        WINDOW so_far AS (PARTITION BY number ORDER BY since)
    )
    SELECT
        number, since, until, published, of_the_mean, coalesce(its_own, of_the_mean), (TABLE best),
        weight, open_share, due_at, event, family, result, cardinality(options), is_catch_all
    FROM with_the_best INNER JOIN questions USING (number) WHERE until IS NOT NULL
$$;

COMMENT ON FUNCTION skill._published_timeline IS
'The life of each question on which a published figure counts, cut wherever a forecast changed.
Where the best source has no forecast, it takes the mean of everyone.';
