CREATE OR REPLACE FUNCTION skill._shared(policy skill.policy, sources text[], rival text)
RETURNS TABLE (
    a text,
    b text,
    -- These four are multiplied by the weight of the question.
    covered float8, -- The share of the question's life in which both had a forecast standing.
    unshared float8, -- That in which it was open, and either had none.
    -- Share times loss, in that time.
    loss_a float8,
    loss_b float8,
    forecast_at timestamptz, -- Of a's first.
    -- Of the question.
    number integer, event integer, topic text, outcome boolean, due_at timestamptz, weight float8
)
LANGUAGE sql STABLE
AS $$
    -- Ranges hold whole numbers, so a life has 2 ^ 62 ticks here.
    WITH spans AS (
        SELECT
            *, sum((until - since) * loss) OVER answer - (until - since) * loss AS accrued
        FROM skill._answer_spans(policy, sources, array_position(sources, NULL) IS NOT NULL),
        LATERAL (
            SELECT (stands_from * 2 ^ 62)::bigint, (stands_until * 2 ^ 62)::bigint
        ) AS ticks (since, until)
        WHERE since < until AND question_id IS NOT NULL
        WINDOW answer AS (PARTITION BY number, forecaster COLLATE "C" ORDER BY since)
    ),
    answers AS MATERIALIZED (
        SELECT
            forecaster COLLATE "C", array_position(sources, min(forecaster)) AS place, number,
            range_agg(int8range(since, until)) AS stood,
            array_agg(since::float8 ORDER BY since) AS starts,
            array_agg(loss ORDER BY since) AS losses, array_agg(accrued ORDER BY since) AS accrued,
            min(forecast_at) AS forecast_at, min(open_share) AS open_share, min(event) AS event,
            min(topic) AS topic, bool_or(outcome) AS outcome, min(due_at) AS due_at,
            min(weight) AS weight
        FROM spans
        GROUP BY number, 1
    ),
    -- Where a replaced version's forecasts do not lapse, it would lose merely for being older.
    versioned AS NOT MATERIALIZED (
        SELECT answers.*, newest, began, ended
        FROM answers LEFT JOIN skill._version_runs() AS runs
            ON policy.forecast IN ('latest', 'first') AND runs.forecaster = answers.forecaster
    )
    SELECT
        a.forecaster, b.forecaster, a.weight * covered,
        a.weight * greatest(greatest(a.open_share, last) - covered, 0), a.weight * loss_a,
        a.weight * loss_b, a.forecast_at, number, a.event, a.topic, a.outcome, a.due_at, a.weight
    FROM versioned AS a
    INNER JOIN (SELECT * FROM versioned WHERE rival IS NULL OR forecaster = rival) AS b
        USING (number),
    LATERAL (
        SELECT
            sum((upper(lap) - lower(lap))::float8) / 2 ^ 62, max(upper(lap)) / 2 ^ 62,
            sum(skill._loss_until(upper(lap), a.starts, a.losses, a.accrued)
                - skill._loss_until(lower(lap), a.starts, a.losses, a.accrued)) / 2 ^ 62,
            sum(skill._loss_until(upper(lap), b.starts, b.losses, b.accrued)
                - skill._loss_until(lower(lap), b.starts, b.losses, b.accrued)) / 2 ^ 62
        FROM (SELECT unnest(a.stood * b.stood)) AS laps (lap)
    ) AS together (covered, last, loss_a, loss_b)
    WHERE a.stood && b.stood AND (rival IS NOT NULL OR a.place < b.place)
        AND (a.newest = b.newest AND a.forecaster <> b.forecaster AND (
            least(a.forecast_at, b.forecast_at) < greatest(a.began, b.began)
            OR greatest(a.forecast_at, b.forecast_at) > least(a.ended, b.ended))) IS NOT TRUE
$$;

COMMENT ON FUNCTION skill._shared IS
'One row for each question and pair that had forecasts standing on it at the same time: every pair
of those sources, in the order given, or else every source and the rival. The source NULL is the
published figure.';
