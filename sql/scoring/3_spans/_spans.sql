CREATE OR REPLACE FUNCTION skill._spans(
    policy skill.policy DEFAULT NULL, with_published boolean DEFAULT FALSE
)
RETURNS SETOF skill._span
LANGUAGE sql STABLE
AS $$
    -- Each forecast learns of the others in its answer. Times are in seconds here.
    WITH followed AS (
        SELECT
            *, lead(made, 1, 'infinity') OVER answer AS next_made,
            -- To repeat a forecast is not to update it.
            abs(lead(loss) OVER answer - loss) > 1e-12 AS next_differs,
            (ends - first_value(made) OVER answer) / 100 AS last_moment,
            row_number() OVER answer AS place, count(*) OVER answer AS forecasts,
            last_value(loss) OVER answer = 0 AND count(*) OVER answer > 1 AS ends_on_outcome
        FROM skill._admitted(policy, with_published), LATERAL (
            SELECT
                -- Sorting by a number first spares most comparisons of text.
                hashtext(forecaster) AS source_key,
                coalesce((policy).forecast, (SELECT p.forecast FROM skill.policy AS p)) AS asked
        ) AS chosen, LATERAL (
            -- Where a question has no life to share out, a source's forecasts count equally.
            SELECT CASE
                WHEN asked = 'average' AND opens + closes IS NULL THEN 'equal' ELSE asked END
        ) AS applied (rule)
        WINDOW answer AS (
            PARTITION BY
                source_key, forecaster, number, copy, flaw, rule = 'equal' AND withdrawn IS NOT NULL
            ORDER BY made, row_serial, row_label COLLATE "C", probability
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    ),
    -- News of an early answer comes a little before its resolution is recorded. What a source does
    -- in that last moment must not decide a whole tail.
    in_time AS (
        SELECT
            followed.*, made > cutoff AS is_too_late,
            CASE WHEN next_made > cutoff THEN 'infinity' ELSE next_made END AS next,
            next_differs AND next_made <= cutoff AS is_updated,
            CASE WHEN withdrawn <= cutoff THEN withdrawn END AS left_at
        FROM followed, LATERAL (
            SELECT CASE WHEN rule = 'average' AND closes - ends > last_moment
                THEN ends - last_moment ELSE ends END AS cutoff
        ) AS derived
    ),
    -- Then each forecast learns the habits of its source.
    habits AS (
        SELECT
            in_time.*, stood,
            sum(stood) OVER source / sum(updates) OVER source AS gap,
            -- The same for its first forecasts alone, and the mean age at which it updates those.
            sum(stood) FILTER (WHERE place = 1) OVER source
            / sum(updates) FILTER (WHERE place = 1) OVER source AS first_gap,
            avg(stood) FILTER (WHERE place = 1 AND updates = 1) OVER source AS first_update,
            -- Some feeds end each question with its answer, whether that is YES or NO.
            avg(ends_on_outcome::integer) FILTER (WHERE is_second) OVER source >= 0.9
            AND avg(coalesce(outcome::integer, 0.5)) FILTER (WHERE is_second AND ends_on_outcome)
                OVER source NOT IN (0, 1) AS states_outcomes
        FROM in_time, LATERAL (
            SELECT
                CASE WHEN flaw IS NULL AND NOT is_too_late AND opens + closes IS NOT NULL
                    THEN least(next, left_at, ends) - made END AS stood,
                flaw IS NULL AND rule = 'equal' AND place = 2 AS is_second
        ) AS derived, LATERAL (
            SELECT CASE WHEN stood >= 0 AND (is_updated OR left_at < next) THEN 1 END AS updates
        ) AS counted
        WINDOW source AS (PARTITION BY source_key, forecaster)
    ),
    fated AS (
        SELECT
            *,
            coalesce(flaw, CASE
                WHEN rule = 'latest' THEN CASE
                    WHEN place < forecasts THEN 'superseded'
                    WHEN withdrawn IS NOT NULL THEN 'withdrawn' ELSE 'scored' END
                WHEN rule = 'first' THEN CASE place WHEN 1 THEN 'scored' ELSE 'superseded' END
                WHEN rule = 'equal' THEN CASE
                    WHEN withdrawn IS NOT NULL THEN 'withdrawn' WHEN place < kept THEN 'updated'
                    WHEN place = kept THEN 'scored' ELSE 'states_outcome' END
                WHEN opens + closes IS NULL THEN 'no_time'
                WHEN opens >= ends THEN 'never_open'
                WHEN is_too_late THEN 'last_moment'
                WHEN ends <= closes - ahead THEN 'resolved_before_lead'
                WHEN begins > closes - ahead THEN 'after_lead'
                -- To count, it must stand at the lead time or, without one, for any time at all.
                WHEN next <= coalesce(closes - ahead, begins) THEN 'superseded'
                WHEN replaced <= coalesce(closes - ahead, begins) THEN 'replaced'
                WHEN left_at <= coalesce(closes - ahead, begins) THEN 'withdrawn'
                WHEN rule = 'average' AND next < least(ends, replaced) THEN 'updated'
                ELSE 'scored'
            END) AS fate,
            CASE WHEN stood > 0 AND closes > ends AND least(next, left_at, replaced) > ends
                THEN least(
                    skill._tail(gap, closes - ends), replaced - ends,
                    -- A source may update soon, and then seldom. It could not be expected to leave
                    -- its first forecast for as long as the others.
                    CASE WHEN place = 1 AND first_gap < gap / 4
                        THEN greatest(first_update - stood, 0) END
                ) / life
            END AS tail,
            CASE rule WHEN 'average' THEN (ends - opens) / life ELSE 1 END AS open_until
        FROM habits, LATERAL (
            SELECT
                CASE WHEN rule = 'equal' AND ends_on_outcome AND states_outcomes
                    THEN forecasts - 1 ELSE forecasts END AS kept,
                CASE rule WHEN 'lead' THEN 86400::float8
                    * coalesce((policy).lead_days, (SELECT p.lead_days FROM skill.policy AS p))
                END AS ahead,
                greatest(made, opens) AS begins,
                nullif(closes - opens, 0) AS life
        ) AS derived
    )
    SELECT
        forecaster, number, copy, fate,
        flaw IS NULL AND NOT is_too_late AND place <= kept
        AND (next > made OR rule = 'equal' AND forecast_at IS NULL),
        CASE WHEN counts THEN since END,
        CASE WHEN counts THEN until END,
        -- A microsecond of a life of centuries would round to no weight at all.
        CASE WHEN counts THEN greatest(until - since, 1e-18) END,
        CASE WHEN counts THEN open_until END,
        CASE WHEN counts THEN loss END,
        tail,
        CASE WHEN counts THEN skill._flushed(probability) ELSE probability END,
        chances, forecast_at, CASE WHEN left_at IS NOT NULL THEN withdrawn_at END, row_serial,
        row_label, coalesce(cardinality(outcomes), 1), own_outcome, named, probabilities, outcomes,
        row_keys, question_id, topic, outcome, options, winner, is_catch_all, resolved_at, due_at
    FROM fated, LATERAL (
        SELECT
            fate IN ('updated', 'scored') AS counts,
            CASE rule
                WHEN 'average' THEN (begins - opens) / life
                WHEN 'equal' THEN (place - 1)::float8 / kept
                ELSE 0
            END AS since,
            CASE rule
                WHEN 'average' THEN least(
                    (least(next, left_at, replaced) - opens) / life,
                    open_until + coalesce(tail, 0), 1)
                WHEN 'equal' THEN place::float8 / kept
                ELSE 1
            END AS until
    ) AS derived
$$;

COMMENT ON FUNCTION skill._spans IS
'One row for each forecast: why it does not count, or its share of its question and its loss. The
values of the policy''s forecast differ only here. NULL means the stored policy.';
