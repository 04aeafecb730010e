CREATE OR REPLACE FUNCTION skill._admitted(policy skill.policy, with_published boolean)
RETURNS TABLE (
    forecaster text,
    number integer,
    copy uuid,
    flaw text, -- Why it cannot count under any policy, or NULL.
    loss float8,
    -- In seconds.
    made float8,
    withdrawn float8, -- If that was before its question ended.
    replaced float8, -- When its version ended.
    opens float8,
    closes float8,
    ends float8,
    -- As in skill._span.
    probability float8,
    chances float8[],
    forecast_at timestamptz,
    withdrawn_at timestamptz,
    row_serial numeric,
    row_label text,
    own_outcome boolean,
    named text[],
    probabilities float8[],
    outcomes boolean[],
    row_keys text[],
    question_id text,
    topic text,
    outcome boolean,
    options text[],
    winner text,
    is_catch_all boolean,
    resolved_at timestamptz,
    due_at timestamptz
)
LANGUAGE sql STABLE
AS $$
    SELECT
        f.forecaster, q.number, CASE WHEN f.question_id IS NULL THEN gen_random_uuid() END,
        CASE
            WHEN f.fault = 'other_status' THEN f.fault
            WHEN q.is_resolved IS NOT TRUE THEN 'open'
            WHEN cardinality(q.options) = 1 AND f.options = q.options THEN 'one_option'
            WHEN f.fault IS NOT NULL THEN f.fault
            WHEN q.fault IS NOT NULL THEN q.fault
            WHEN q.any_bad_probability
                AND f.forecaster = ANY ((SELECT skill._mostly_percent())::text[])
                THEN 'percent_scale'
            WHEN f.forecast_at IS NULL AND q.opens IS NOT NULL THEN 'no_time'
            WHEN f.forecast_at >= q.resolved_at THEN 'after_resolution'
            WHEN f.forecast_at >= q.closes_at THEN 'after_close'
            WHEN skill._could_know(f.unknown_from, q.resolved_at) THEN 'before_cutoff'
            WHEN NOT q.is_due THEN 'not_yet_due'
        END,
        CASE
            WHEN f.fault IS NOT NULL THEN NULL
            WHEN f.options IS NULL THEN skill.brier_loss(f.probability, q.outcome)
            ELSE (skill.brier_loss(won / f.total, TRUE) + (f.squares - won * won) / f.total ^ 2) / 2
        END,
        f.made, date_part('epoch', early.withdrawn_at),
        ((
            SELECT jsonb_object_agg(r.forecaster, extract(epoch FROM r.ended))
            FROM skill._version_runs() AS r
        ) ->> f.forecaster)::float8,
        q.opens, q.closes, q.ends,
        CASE WHEN f.options IS NULL THEN f.probability WHEN f.fault IS NULL THEN won / f.total END,
        CASE WHEN f.options IS NOT NULL AND f.fault IS NULL AND q.is_resolved THEN ARRAY(
            SELECT skill._chance_of(option, meant, f.probabilities) / f.total
            FROM unnest(q.options) AS option
        ) END,
        f.forecast_at, early.withdrawn_at, f.row_serial, f.row_label, f.outcome, f.options,
        f.probabilities, f.outcomes, f.row_keys, f.question_id, q.topic, q.outcome, q.options,
        q.winner, q.is_catch_all, q.resolved_at, q.due_at
    FROM skill._forecasts(with_published) AS f
    LEFT JOIN skill._lives(policy, with_published) AS q USING (question),
    LATERAL (
        SELECT CASE WHEN date_part('epoch', f.withdrawn_at) < q.ends THEN f.withdrawn_at END
    ) AS early (withdrawn_at),
    LATERAL (
        -- Where it gave the winner no probability, its catch-all meant the winner.
        SELECT CASE
            WHEN f.probabilities[array_position(f.options, q.winner)] IS NOT NULL
                OR f.options IS NULL OR q.winner IS NULL THEN f.options
            ELSE array_replace(
                array_replace(f.options, q.winner, NULL), skill._catch_all(f.options), q.winner)
        END AS meant
    ) AS choice,
    LATERAL (SELECT skill._chance_of(q.winner, meant, f.probabilities) AS won) AS derived
$$;

COMMENT ON FUNCTION skill._admitted IS
'One row for each forecast, beside the facts of its question: whether it can count, and its loss.';
