CREATE OR REPLACE FUNCTION skill._shared(policy skill.policy, sources text[], rival text)
RETURNS TABLE (
    a text,
    b text,
    weight float8, -- The share of the question's life in which both had a forecast standing.
    unshared float8, -- That in which it was open, and either had none.
    -- Share times loss, in that time.
    loss_a float8,
    loss_b float8,
    forecast_at timestamptz, -- Of a's first.
    -- Of the question.
    number integer,
    topic text,
    outcome boolean,
    due_at timestamptz
)
LANGUAGE sql STABLE
AS $$
    WITH spans AS (
        SELECT
            *, sum(share * loss) OVER answer - share * loss AS accrued,
            stands_from > lag(stands_until) OVER answer AS follows_a_gap
        FROM skill._spans(policy)
        WHERE share > 0 AND question_id IS NOT NULL
            AND (sources IS NULL OR forecaster = ANY (sources))
        WINDOW answer AS (PARTITION BY number, forecaster COLLATE "C" ORDER BY stands_from)
    ),
    -- Forecasts that follow one another without a gap.
    stretches AS MATERIALIZED (
        SELECT
            forecaster COLLATE "C", array_position(sources, min(forecaster)) AS place, number,
            min(stands_from) AS since, max(stands_until) AS until, min(open_until) AS open_until,
            array_agg(stands_from ORDER BY stands_from) AS starts,
            array_agg(loss ORDER BY stands_from) AS losses,
            array_agg(accrued ORDER BY stands_from) AS accrued,
            min(forecast_at) AS forecast_at, min(topic) AS topic, bool_or(outcome) AS outcome,
            min(due_at) AS due_at
        FROM (
            SELECT *, count(*) FILTER (WHERE follows_a_gap) OVER answer AS gaps FROM spans
            WINDOW answer AS (PARTITION BY number, forecaster COLLATE "C" ORDER BY stands_from)
        ) AS counted
        GROUP BY number, 1, gaps
    ),
    -- Where a replaced version's forecasts do not lapse, it would lose merely for being older.
    versioned AS NOT MATERIALIZED (
        SELECT s.*, newest, began, ended
        FROM stretches AS s LEFT JOIN skill._version_runs() AS runs
            ON (policy).forecast IN ('latest', 'first') AND runs.forecaster = s.forecaster
    )
    SELECT
        a.forecaster, b.forecaster, sum(upper - lower),
        greatest(max(greatest(a.open_until, upper)) - sum(upper - lower), 0),
        sum(skill._loss_until(upper, a.starts, a.losses, a.accrued)
            - skill._loss_until(lower, a.starts, a.losses, a.accrued)),
        sum(skill._loss_until(upper, b.starts, b.losses, b.accrued)
            - skill._loss_until(lower, b.starts, b.losses, b.accrued)),
        min(a.forecast_at), number, min(a.topic), bool_or(a.outcome), min(a.due_at)
    FROM versioned AS a INNER JOIN versioned AS b USING (number),
        LATERAL (SELECT greatest(a.since, b.since), least(a.until, b.until)) AS lap (lower, upper)
    WHERE lower < upper
        AND CASE WHEN rival IS NULL THEN a.place < b.place ELSE b.forecaster = rival END
        AND (a.newest = b.newest AND a.forecaster <> b.forecaster AND (
            least(a.forecast_at, b.forecast_at) < greatest(a.began, b.began)
            OR greatest(a.forecast_at, b.forecast_at) > least(a.ended, b.ended))) IS NOT TRUE
    GROUP BY number, a.forecaster, b.forecaster
$$;

COMMENT ON FUNCTION skill._shared IS
'One row for each question and pair that had forecasts standing on it at the same time: every pair
of those sources, in the order given, or else every source and the rival.';
