CREATE OR REPLACE FUNCTION skill._answers(
    policy skill.policy DEFAULT NULL,
    sources text[] DEFAULT NULL,
    with_published boolean DEFAULT FALSE
)
RETURNS TABLE (
    forecaster text,
    copy bigint,
    is_fresh boolean, -- Unless it dates from before its source was reinstated.
    -- Of the forecasts that count; NULL with none. The means are weighted by share.
    loss float8, probability float8, time_covered float8, time_silent float8,
    forecast_at timestamptz, host_rows integer, row_serial numeric, row_label text,
    tail float8, -- As a part of the life. Only under "average" does it add to the time covered.
    states_outcome boolean, -- Its last forecast is left out, as a feed's statement of the answer.
    -- As in skill._answer_store.
    forecasts integer, first_at timestamptz, last_rows integer, reasons text[],
    reason_rows integer[], spans skill._span[],
    -- Of its question.
    fingerprint bigint, number integer, question_id text, topic text, event integer, family integer,
    result integer, outcome boolean, options text[], winner text, is_catch_all boolean,
    resolved_at timestamptz, due_at timestamptz, closes float8, rule text, weight float8,
    open_share float8 -- Less than 1 after an early resolution.
)
LANGUAGE sql STABLE
AS $$
    WITH listed AS MATERIALIZED (SELECT q FROM skill._questions(policy, with_published) AS q),
    questions AS MATERIALIZED (
        SELECT
            (q).fingerprint, (q).number, (q).facts.question_id, (q).facts.topic, (q).event,
            (q).family, (q).result, (q).facts.outcome, (q).facts.options, (q).facts.winner,
            (q).facts.is_catch_all, (q).facts.resolved_at, (q).due_at, (q).facts.weight, (q).rule,
            (q).closes, life, (q).closes - (q).ends AS rest,
            CASE (q).rule WHEN 'average' THEN ((q).ends - (q).opens) / life ELSE 1 END
                AS open_share
        FROM listed, LATERAL (SELECT nullif((q).closes - (q).opens, 0)) AS derived (life)
    ),
    scored_now AS MATERIALIZED (
        SELECT answer.* FROM (SELECT array_agg(q) FROM listed GROUP BY (q).batch) AS b (batch),
            skill._score(skill._unstored(batch), sources) AS answer
    ),
    -- A stored answer whose question has changed finds no fingerprint here.
    answers AS NOT MATERIALIZED (
        SELECT *, forecasts > 1 AND rule = 'equal' AND last_loss = 0 AS ends_on_outcome
        FROM (TABLE skill._stored_answers UNION ALL TABLE scored_now) AS either
        INNER JOIN questions USING (fingerprint)
        WHERE sources IS NULL OR forecaster = ANY (sources)
            OR (forecaster IS NULL AND array_position(sources, NULL) > 0)
    ),
    habits AS (
        SELECT
            coalesce(forecaster, '') AS source,
            sum(weight * stood) / nullif(sum(weight * updates), 0) AS gap,
            -- A source may update soon, and then seldom. It could not be expected to leave its
            -- first forecast for as long as the others.
            CASE WHEN sum(weight * first_stood) / sum(weight) FILTER (WHERE is_first_updated)
                < sum(weight * stood) / nullif(sum(weight * updates), 0) / 4
                THEN sum(weight * first_stood) FILTER (WHERE is_first_updated)
                    / sum(weight) FILTER (WHERE is_first_updated)
            END AS first_update,
            -- Some feeds end each question with its answer, whether that is YES or NO.
            avg(ends_on_outcome::integer) FILTER (WHERE forecasts > 1 AND rule = 'equal') >= 0.9
            AND avg(coalesce(outcome::integer, 0.5)) FILTER (WHERE ends_on_outcome) NOT IN (0, 1)
                AS is_feed
        FROM answers WHERE EXISTS (SELECT FROM questions WHERE rest > 0 OR rule = 'equal')
        GROUP BY 1
    )
    SELECT
        forecaster, copy,
        forecaster NOT IN (SELECT s.forecaster FROM skill._fresh_starts AS s WHERE series = '') OR (
            SELECT coalesce(
                coalesce(due_at, forecast_at) > fresh_after, last_serial > fresh_after_row, FALSE)
            FROM skill._fresh_starts AS s WHERE s.forecaster = a.forecaster AND series = ''),
        (loss + added * last_loss) / (covered + added),
        (probability + added * last_probability) / (covered + added),
        CASE WHEN states_outcome OR covered + added > 1 - 1e-12 THEN 1 ELSE covered + added END,
        CASE WHEN open_share - covered < 1e-12 THEN 0 ELSE open_share - covered END,
        forecast_at, CASE WHEN states_outcome THEN host_rows - last_rows ELSE host_rows END,
        last_serial, CASE WHEN states_outcome THEN earlier_label ELSE row_label END,
        tail, states_outcome, forecasts, first_at, last_rows, reasons, reason_rows, spans,
        fingerprint, number, question_id, topic, event, family, result, outcome, options, winner,
        is_catch_all, resolved_at, due_at, closes, rule, weight, open_share
    FROM answers AS a LEFT JOIN habits ON source = coalesce(forecaster, ''),
    LATERAL (
        SELECT
            CASE WHEN is_feed THEN ends_on_outcome ELSE FALSE END AS states_outcome,
            CASE WHEN longest_tail IS NOT NULL THEN least(
                skill._tail(gap, rest), longest_tail,
                CASE WHEN is_first_standing AND first_update IS NOT NULL
                    THEN greatest(first_update - first_stood, 0) END
            ) / life END AS tail
    ) AS of_the_source,
    LATERAL (
        SELECT
            -- To the share of its last forecast.
            CASE
                WHEN longest_tail IS NOT NULL AND rule = 'average' THEN tail
                WHEN states_outcome THEN -1::float8 / forecasts ELSE 0
            END AS added,
            CASE WHEN states_outcome THEN earlier_serial ELSE row_serial END AS last_serial
    ) AS derived
$$;

COMMENT ON FUNCTION skill._answers IS
'One row for each source and question that it has forecast: the stored answer while its fingerprint
matches, else one that is scored now. What depends on a source''s whole record is applied here.
The published figure is the source NULL.';
