CREATE OR REPLACE FUNCTION skill._spans(
    policy skill.policy DEFAULT NULL, with_published boolean DEFAULT FALSE
)
RETURNS SETOF skill._span
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- Each forecast is held to its question. Times are in seconds, and a missing one comes first.
    WITH held AS NOT MATERIALIZED (
        SELECT
            f.forecaster COLLATE "C", f.probability, f.forecast_at, f.row_serial, f.row_label,
            f.options AS named, f.probabilities, f.outcomes, f.row_keys, f.total, f.squares,
            f.question_id, q.number, q.topic, q.options, q.winner, q.closes_at, q.resolved_at,
            q.opens, q.closes, q.ends,
            coalesce(date_part('epoch', f.forecast_at), '-infinity') AS made,
            CASE WHEN f.is_open THEN q.outcome ELSE f.outcome END AS outcome,
            -- Sorting by a number first spares most comparisons of text.
            hashtextextended(f.forecaster, q.number) AS hash,
            CASE
                WHEN f.is_open IS NULL THEN 'other_status'
                WHEN q.is_resolved IS NOT TRUE THEN 'open'
                WHEN cardinality(q.options) = 1 AND f.options = q.options THEN 'one_option'
                WHEN f.fault IS NOT NULL THEN f.fault
                WHEN q.fault IS NOT NULL THEN q.fault
                WHEN f.forecast_at >= q.resolved_at THEN 'after_resolution'
                WHEN f.forecast_at >= q.closes_at THEN 'after_close'
                WHEN skill._could_know(f.unknown_from, q.resolved_at) THEN 'before_cutoff'
            END AS fault
        FROM skill._forecasts(with_published) AS f
        LEFT JOIN skill._lives(with_published) AS q USING (question)
    ),
    -- It stands until its source's next one, until its question ends, or until its version does.
    fated AS (
        SELECT
            *,
            fault IS NULL AND lead(made, 1, 'infinity') OVER answer > made AS stood,
            CASE
                WHEN fault IS NOT NULL THEN fault
                WHEN rule = 'latest' THEN
                    CASE WHEN lead(made, 1, 'infinity') OVER answer < ends THEN 'superseded' ELSE 'scored' END
                WHEN rule = 'first' THEN
                    CASE WHEN row_number() OVER answer > 1 THEN 'superseded' ELSE 'scored' END
                WHEN made = '-infinity' OR closes IS NULL THEN 'no_time'
                WHEN opens >= ends THEN 'never_open'
                WHEN ends <= closes - ahead THEN 'resolved_before_lead'
                WHEN begins > closes - ahead THEN 'after_lead'
                -- To count, it must stand at the lead time or, without one, for any time at all.
                WHEN lead(made, 1, 'infinity') OVER answer <= coalesce(closes - ahead, begins) THEN 'superseded'
                WHEN replaced <= coalesce(closes - ahead, begins) THEN 'replaced'
                WHEN rule = 'average' AND lead(made, 1, 'infinity') OVER answer < least(ends, replaced) THEN 'updated'
                ELSE 'scored'
            END AS fate,
            CASE rule WHEN 'average' THEN (begins - opens) / life ELSE 0 END AS since,
            CASE rule WHEN 'average' THEN (least(lead(made, 1, 'infinity') OVER answer, ends, replaced) - opens) / life ELSE 1 END
                AS until
        FROM (SELECT *, NULL::uuid AS copy FROM held) AS held,
        LATERAL (
            SELECT coalesce((policy).forecast, (SELECT p.forecast FROM skill.policy AS p)) AS rule
        ) AS chosen,
        LATERAL (
            SELECT
                CASE rule WHEN 'lead' THEN 86400::float8
                    * coalesce((policy).lead_days, (SELECT p.lead_days FROM skill.policy AS p))
                END AS ahead,
                greatest(made, opens) AS begins,
                nullif(closes - opens, 0) AS life,
                date_part('epoch', ((
                    SELECT jsonb_object_agg(forecaster, ended) FROM skill._version_runs()
                ) ->> forecaster)::timestamptz) AS replaced
        ) AS derived
        WINDOW answer AS (
            PARTITION BY hash, number, forecaster, copy, fault
            ORDER BY made, row_serial, row_label COLLATE "C", probability ROWS CURRENT ROW)
    )
    SELECT
        hash, forecaster, copy, fate, stood,
        CASE WHEN counts THEN since END,
        CASE WHEN counts THEN until END,
        -- A microsecond of a life of centuries would round to no weight at all.
        CASE WHEN counts THEN greatest(until - since, 1e-18) END,
        CASE WHEN counts THEN CASE WHEN named IS NULL THEN skill.brier_loss(probability, outcome)
            ELSE (skill.brier_loss(won / total, TRUE) + (squares - won * won) / total ^ 2) / 2
        END END,
        CASE WHEN named IS NULL THEN probability WHEN counts THEN won / total END,
        CASE WHEN stood AND named IS NOT NULL THEN ARRAY(
            SELECT skill._chance_of(option, named, probabilities) / total FROM unnest(options) AS option
        ) END,
        forecast_at, row_serial, row_label, coalesce(cardinality(named), 1), named, probabilities,
        outcomes, row_keys, number, question_id, topic, outcome, options, winner, closes_at,
        resolved_at
    FROM fated, LATERAL (
        SELECT
            fate IN ('scored', 'updated') AS counts,
            skill._chance_of(winner, named, probabilities) AS won
    ) AS derived
$$;

COMMENT ON FUNCTION skill._spans IS
'One row for each forecast: why it does not count, or its share of its question and its loss. The
values of the policy''s forecast differ only here. NULL means the stored policy.';
