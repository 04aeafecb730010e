CREATE OR REPLACE FUNCTION skill._scored(
    policy skill.policy DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    only_source text DEFAULT NULL,
    apart_by text DEFAULT NULL,
    published boolean DEFAULT FALSE,
    with_unscored boolean DEFAULT FALSE
)
RETURNS TABLE (
    -- Skill is 1 - the sum of the first / that of the second. Silence scores as the reference does.
    ranked_loss float8,
    ranked_reference float8,
    reference_loss float8,
    fresh boolean, -- Unless it dates from before its source was reinstated.
    -- As in skill._answers.
    forecaster text,
    loss float8,
    probability float8,
    time_covered float8,
    time_silent float8,
    forecast_at timestamptz,
    row_serial numeric,
    first_at timestamptz,
    fates text[],
    stood bytea,
    tail float8,
    number integer,
    question_id text,
    topic text,
    outcome boolean,
    options text[],
    winner text,
    resolved_at timestamptz,
    due_at timestamptz
)
LANGUAGE sql STABLE
AS $$
    WITH answers AS NOT MATERIALIZED (
        SELECT
            *, loss IS NOT NULL AS counts, coalesce(cardinality(options), 2) AS choices,
            skill._in_slice(due_at, topic, since, until, only_topic) AS in_slice,
            forecaster NOT IN (SELECT s.forecaster FROM skill._fresh_starts AS s WHERE series = '')
            OR (
                SELECT coalesce(
                    coalesce(due_at, forecast_at) > fresh_after, row_serial > fresh_after_row,
                    FALSE)
                FROM skill._fresh_starts AS s WHERE s.forecaster = a.forecaster AND series = ''
            ) AS fresh
        FROM skill._answers(policy, published) AS a, LATERAL (
            SELECT coalesce(
                (policy).reference, (SELECT p.reference FROM skill._amended_policy('{}') AS p))
        ) AS chosen (reference)
        WHERE only_source IS NULL OR forecaster = only_source OR reference = 'pooled'
    ),
    -- "own" and "pooled" give each outcome its share of a family's questions in the slice.
    -- Questions with the same options are a family, and so are all yes/no questions.
    -- Each weighs the time that is covered, so that no constant can beat the rate.
    pools AS (
        SELECT
            *,
            CASE
                WHEN apart_by = 'topic' THEN row(whose, topic)::text
                WHEN apart_by = 'fresh' AND reference = 'own' THEN row(whose, fresh)::text
                ELSE whose
            END COLLATE "C" AS pool
        FROM answers, LATERAL (SELECT CASE reference WHEN 'own' THEN forecaster END AS whose) AS own
        WHERE reference <> 'known' AND in_slice
    ),
    counted AS (
        SELECT
            *,
            sum(time_covered) OVER (PARTITION BY pool, choices, options, outcome, winner) AS alike,
            reference = 'own' OR row_number() OVER (PARTITION BY number, counts) = 1 AS is_another
        FROM pools
    ),
    families AS (
        SELECT
            *, sum(time_covered) OVER family AS total,
            sum(time_covered * alike) OVER family AS squares,
            -- Hindsight would make the rates of a small family nearly perfect.
            options IS NOT NULL AND count(loss) FILTER (WHERE is_another) OVER family < coalesce(
                (policy).min_questions, (SELECT p.min_questions FROM skill.policy AS p)) AS is_small
        FROM counted
        WINDOW family AS (PARTITION BY pool, choices, options)
    ),
    small_families AS (
        SELECT
            *,
            sum(time_covered * is_catch_all::integer) FILTER (WHERE is_small) OVER same_size
            / sum(time_covered) FILTER (WHERE is_small AND is_catch_all IS NOT NULL) OVER same_size
                AS catch_all_rate
        FROM families
        WINDOW same_size AS (PARTITION BY pool, choices)
    ),
    -- "known" counts only what was due when the forecast was made, from 1 for each outcome.
    -- Silent time weighs too, so that a source that answers late meets the same rate.
    -- An answer is two events in time, and at one instant the forecast comes first.
    events AS (
        SELECT *, 1 + sum(added) OVER (
            PARTITION BY forecaster COLLATE "C", options, outcome, winner
            ORDER BY at, resolves ROWS UNBOUNDED PRECEDING
        ) AS alike
        FROM answers, LATERAL (
            VALUES (forecast_at, FALSE, 0), (due_at, TRUE, time_covered + time_silent)
        ) AS event (at, resolves, added)
        WHERE reference = 'known' AND (NOT resolves OR counts)
    ),
    referenced AS (
        SELECT
            CASE
                WHEN NOT counts THEN NULL
                WHEN NOT is_small THEN skill._rates_loss(alike, total, squares)
                WHEN is_catch_all IS NULL THEN skill._rates_loss(1, choices, choices)
                ELSE skill._rates_loss(
                    skill._small_family_chance(choices, is_catch_all, catch_all_rate), 1,
                    catch_all_rate ^ 2 + (1 - catch_all_rate) ^ 2 / (choices - 1))
            END AS reference_loss,
            TRUE AS is_wanted, fresh, forecaster, loss, probability, time_covered, time_silent,
            forecast_at, row_serial, first_at, fates, stood, tail, number, question_id, topic,
            outcome, options, winner, resolved_at, due_at
        FROM small_families
        UNION ALL
        SELECT
            -- A weight that rises by w to c adds w (2c - w) to the sum of squares.
            CASE WHEN forecast_at IS NOT NULL THEN skill._rates_loss(
                alike, choices + sum(added) OVER so_far,
                choices + sum(added * (2 * alike - added)) OVER so_far)
            END,
            in_slice AND NOT resolves, fresh, forecaster, loss, probability, time_covered,
            time_silent, forecast_at, row_serial, first_at, fates, stood, tail, number, question_id,
            topic, outcome, options, winner, resolved_at, due_at
        FROM events
        WINDOW so_far AS (
            PARTITION BY forecaster COLLATE "C", options
            ORDER BY at, resolves ROWS UNBOUNDED PRECEDING)
    )
    SELECT
        time_covered * loss + time_silent * reference_loss,
        (time_covered + time_silent) * reference_loss, reference_loss, fresh, forecaster, loss,
        probability, time_covered, time_silent, forecast_at, row_serial, first_at, fates, stood,
        tail, number, question_id, topic, outcome, options, winner, resolved_at, due_at
    FROM referenced
    WHERE is_wanted AND (with_unscored OR reference_loss IS NOT NULL)
        AND (only_source IS NULL OR forecaster = only_source)
$$;

COMMENT ON FUNCTION skill._scored IS
'The answers of a slice that can be ranked, each with its reference''s loss. apart_by takes the base
rate apart for each topic, or for what is fresh. with_unscored adds the rest, with no such loss.';
