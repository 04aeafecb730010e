CREATE OR REPLACE FUNCTION skill._corrected(policy skill.policy, sources text[])
RETURNS TABLE (
    corrected float8, -- By a fit to the questions that were due when it was made.
    log_odds float8,
    -- The forecast's share, scaled. A source's weights sum to its effective number of questions.
    weight float8,
    -- As in skill._answer_spans.
    forecaster text, number integer, copy bigint, question_id text, event integer,
    forecast_at timestamptz, due_at timestamptz, share float8, probability float8, outcome integer
)
LANGUAGE sql STABLE
AS $$
    WITH spans AS (
        SELECT
            forecaster COLLATE "C", number, copy, question_id, event, forecast_at, due_at, share,
            probability, outcome::integer,
            skill._log_odds(probability, 0, 1) AS log_odds,
            sum(share) OVER answer AS covered,
            -- Without times, an order by chance keeps a question and its event out of its own fit.
            coalesce(
                date_part('epoch', coalesce(due_at, max(forecast_at) OVER answer)),
                100::float8 * hashtext(coalesce(
                    event::text, question_id, row_label, row_serial::text, probability::text
                ) COLLATE "C") - 1e12
            ) AS known_at
        FROM skill._answer_spans(policy, sources)
        WHERE share > 0 AND options IS NULL AND is_fresh
            AND (forecast_at IS NOT NULL OR policy.reference <> 'known')
        WINDOW answer AS (PARTITION BY number, copy, forecaster COLLATE "C")
    ),
    weighed AS MATERIALIZED (
        SELECT *, share * sum(share) OVER source / sum(share * covered) OVER source AS weight
        FROM spans
        WINDOW source AS (PARTITION BY forecaster)
    ),
    fits AS MATERIALIZED (
        SELECT forecaster, times, slopes, shifts
        FROM (
            SELECT
                forecaster, array_agg(log_odds), array_agg(outcome), array_agg(weight),
                array_agg(known_at)
            FROM (SELECT * FROM weighed ORDER BY forecaster, known_at) AS in_order
            GROUP BY forecaster
        ) AS records (forecaster, a, b, c, d), skill._fits_over_time(a, b, c, d)
    )
    SELECT
        CASE WHEN fit = 0 THEN probability
            ELSE skill._chance(shifts[fit] + slopes[fit] * log_odds) END,
        log_odds, weight, forecaster, number, copy, question_id, event, forecast_at, due_at, share,
        probability, outcome
    FROM weighed INNER JOIN fits USING (forecaster),
        -- One job often resolves a question and asks the next, so an outcome waits a minute.
        LATERAL (
            SELECT width_bucket(coalesce(date_part('epoch', forecast_at), known_at) - 60, times)
        ) AS latest (fit)
$$;

COMMENT ON FUNCTION skill._corrected IS
'One row for each forecast by those sources that counts on a yes/no question, with what it would
have been had its source corrected it as well as was then possible. A reinstated source has its
fresh record here.';
