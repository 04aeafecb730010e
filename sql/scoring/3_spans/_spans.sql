CREATE OR REPLACE FUNCTION skill._spans(
    policy skill.policy DEFAULT NULL, with_published boolean DEFAULT FALSE
)
RETURNS SETOF skill._span
LANGUAGE sql STABLE
AS $$
    -- Each forecast learns when its source's next one was made. Times are in seconds here.
    WITH followed AS (
        SELECT
            *,
            CASE WHEN question_id IS NULL THEN 'infinity'
                ELSE lead(made, 1, 'infinity') OVER answer END AS next,
            question_id IS NULL OR row_number() OVER answer = 1 AS is_first
        FROM skill._forecasts(with_published)
        WINDOW answer AS (
            -- Sorting by a number first spares most comparisons of text.
            PARTITION BY
                hashtextextended(question, hashtext(forecaster)), question, forecaster, fault
            ORDER BY made, row_serial, row_label COLLATE "C", probability ROWS CURRENT ROW)
    )
    SELECT
        forecaster, number, copy, fate, stood,
        CASE WHEN counts THEN since END,
        CASE WHEN counts THEN least(until, left_at) END,
        -- A microsecond of a life of centuries would round to no weight at all.
        CASE WHEN counts THEN greatest(least(until, left_at) - since, 1e-18) END,
        CASE WHEN counts THEN greatest(until - since, 1e-18) END,
        CASE
            WHEN NOT counts THEN NULL
            WHEN named IS NULL THEN skill.brier_loss(probability, outcome)
            ELSE (skill.brier_loss(won / total, TRUE) + (squares - won * won) / total ^ 2) / 2
        END,
        CASE WHEN named IS NULL THEN probability WHEN counts THEN won / total END,
        CASE WHEN named IS NOT NULL AND stood THEN ARRAY(
            SELECT skill._chance_of(option, meant, probabilities) / total
            FROM unnest(options) AS option
        ) END,
        forecast_at, withdrawn_at, row_serial, row_label, coalesce(cardinality(named), 1),
        own_outcome, named, probabilities, outcomes, row_keys, question_id, topic, outcome, options,
        winner, resolved_at, due_at
    FROM (
        SELECT
            f.forecaster, f.probability, f.forecast_at, f.row_serial, f.row_label,
            f.outcome AS own_outcome, f.options AS named, f.probabilities, f.outcomes, f.row_keys,
            f.total, f.squares, f.question_id, q.number, q.topic, q.outcome, q.options, q.winner,
            q.resolved_at, q.due_at,
            CASE WHEN withdrawn < ends THEN f.withdrawn_at END AS withdrawn_at,
            -- Where it gave the winner no probability, its catch-all meant the winner.
            CASE WHEN f.probabilities[array_position(f.options, q.winner)] IS NOT NULL
                OR f.options IS NULL OR q.winner IS NULL THEN f.options
            ELSE array_replace(
                array_replace(f.options, q.winner, NULL), skill._catch_all(f.options), q.winner)
            END AS meant,
            CASE WHEN f.question_id IS NULL THEN gen_random_uuid() END AS copy,
            flaw IS NULL AND next > made AS stood,
            coalesce(flaw, CASE
                WHEN rule = 'latest' THEN CASE
                    WHEN next < ends THEN 'superseded' WHEN withdrawn < ends THEN 'withdrawn'
                    ELSE 'scored' END
                WHEN rule = 'first' THEN CASE WHEN is_first THEN 'scored' ELSE 'superseded' END
                WHEN opens + closes IS NULL THEN 'no_time'
                WHEN opens >= ends THEN 'never_open'
                WHEN begins >= closes THEN 'after_close'
                WHEN ends <= closes - ahead THEN 'resolved_before_lead'
                WHEN begins > closes - ahead THEN 'after_lead'
                -- To count, it must stand at the lead time or, without one, for any time at all.
                WHEN next <= coalesce(closes - ahead, begins) THEN 'superseded'
                WHEN replaced <= coalesce(closes - ahead, begins) THEN 'replaced'
                WHEN withdrawn <= coalesce(closes - ahead, begins) THEN 'withdrawn'
                WHEN rule = 'average' AND next < least(ends, closes, replaced) THEN 'updated'
                ELSE 'scored'
            END) AS fate,
            CASE rule WHEN 'average' THEN (begins - opens) / life ELSE 0 END AS since,
            CASE rule WHEN 'average' THEN (stops - opens) / life ELSE 1 END AS until,
            CASE WHEN rule = 'average' AND withdrawn < ends THEN (withdrawn - opens) / life END
                AS left_at
        FROM followed AS f
        LEFT JOIN skill._lives(with_published) AS q USING (question),
        LATERAL (
            SELECT
                coalesce((policy).forecast, (SELECT p.forecast FROM skill.policy AS p)) AS asked,
                ((
                    SELECT jsonb_object_agg(forecaster, extract(epoch FROM ended))
                    FROM skill._version_runs()
                ) ->> f.forecaster)::float8 AS replaced,
                date_part('epoch', f.withdrawn_at) AS withdrawn
        ) AS chosen,
        LATERAL (
            SELECT
                -- A question with no life to share out is scored on the last row, in full.
                CASE WHEN asked = 'average' AND opens + closes IS NULL THEN 'latest' ELSE asked END
                    AS rule,
                CASE
                    WHEN f.fault = 'other_status' THEN f.fault
                    WHEN q.is_resolved IS NOT TRUE THEN 'open'
                    WHEN cardinality(q.options) = 1 AND f.options = q.options THEN 'one_option'
                    WHEN f.fault IS NOT NULL THEN f.fault
                    WHEN q.fault IS NOT NULL THEN q.fault
                    WHEN any_bad_probability
                        AND f.forecaster = ANY ((SELECT skill._mostly_percent())::text[])
                        THEN 'percent_scale'
                    WHEN f.forecast_at IS NULL AND opens IS NOT NULL THEN 'no_time'
                    WHEN f.forecast_at >= q.resolved_at THEN 'after_resolution'
                    WHEN f.forecast_at >= q.closes_at THEN 'after_close'
                    WHEN skill._could_know(f.unknown_from, q.resolved_at) THEN 'before_cutoff'
                    WHEN NOT q.is_due THEN 'not_yet_due'
                END AS flaw,
                CASE asked WHEN 'lead' THEN 86400::float8
                    * coalesce((policy).lead_days, (SELECT p.lead_days FROM skill.policy AS p))
                END AS ahead,
                greatest(made, opens) AS begins,
                CASE WHEN least(next, replaced) < ends THEN least(next, replaced, closes)
                    ELSE lapses END AS stops,
                nullif(closes - opens, 0) AS life
        ) AS derived
    ) AS fated, LATERAL (
        SELECT
            fate IN ('updated', 'scored') AS counts,
            skill._chance_of(winner, meant, probabilities) AS won
    ) AS derived
$$;

COMMENT ON FUNCTION skill._spans IS
'One row for each forecast: why it does not count, or its share of its question and its loss. The
values of the policy''s forecast differ only here. NULL means the stored policy.';
