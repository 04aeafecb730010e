CREATE OR REPLACE FUNCTION skill._published_spans()
RETURNS SETOF skill._span
LANGUAGE plpgsql STABLE
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
-- A span is altered through JSON, which then holds every digit.
SET extra_float_digits = 1
AS $$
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
            span, span.*, min(stands_from) FILTER (WHERE forecaster = '') OVER question AS began,
            CASE WHEN tail >= 0 THEN
                min(stands_until) FILTER (WHERE forecaster <> '' AND tail >= 0) OVER question
            END AS mix_lapses
        FROM skill._spans(with_published => TRUE) AS span
        -- A withdrawal has no loss: it only ends the figure before it.
        WHERE loss IS NOT NULL AND question_id IN (SELECT question_id FROM skill._figures)
            AND forecaster NOT IN (SELECT forecaster FROM skill._sources WHERE kind = 'reference')
        WINDOW question AS (PARTITION BY number)
    ),
    -- The rivals start when the record does.
    rivals AS (
        SELECT *, greatest(stands_from, began) AS since FROM spans
        WHERE forecaster <> '' AND stands_until > began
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
    altered (span, forecaster, since, until, loss) AS (
        -- A new fit moves the figure each night, with no news. That must not cut its tail shorter.
        SELECT span, forecaster, stands_from, greatest(stands_until, mix_lapses), loss FROM spans
        WHERE forecaster = ''
        UNION ALL
        SELECT span, forecaster, since, stands_until, loss FROM rivals
        UNION ALL
        SELECT span, ' ', since, until, sum(coalesce(
            skill.brier_loss(said, outcome), skill.brier_loss(said, option = winner) / 2))
        FROM means INNER JOIN spans USING (number)
        WHERE forecaster = '' AND stands_from = began AND said IS NOT NULL
        GROUP BY span, since, until
    )
    SELECT rewritten.*
    FROM altered, jsonb_populate_record(span, jsonb_build_object(
        'forecaster', forecaster, 'stands_from', since, 'stands_until', until,
        'share', greatest(until - since, 1e-18), 'loss', loss
    )) AS rewritten;
END
$$;

COMMENT ON FUNCTION skill._published_spans IS
'The spans of the published figure, under the empty name, and of its rivals: each source, and the
mean of them all under the name of one space. Only questions on which the figure counts have any.';
