CREATE OR REPLACE VIEW skill._questions AS
-- Forecasts that are alike give one account of their question.
WITH accounts AS (
    SELECT
        question,
        question_id,
        fault,
        options,
        winners,
        ruled_out,
        unknown_from,
        -- It has a source and a valid probability.
        CASE fault
            WHEN 'void' THEN options IS NOT NULL OR (probability BETWEEN 0 AND 1) IS TRUE
            ELSE (
                fault IN ('unattributed', 'long_name', 'no_probability', 'bad_probability')
            ) IS NOT TRUE
        END AS is_sound,
        forecast_at IS NOT NULL AS is_dated,
        bool_or(is_open) AS some_open,
        bool_and(is_open) AS all_open,
        bool_or(outcome) AS some_yes,
        bool_and(outcome) AS all_yes,
        min(topic COLLATE "C") AS topic,
        min(event COLLATE "C") AS event,
        min(coalesce(forecast_at, 'infinity')) AS first_at,
        min(coalesce(forecast_at, 'infinity')) FILTER (
            WHERE forecaster <> all((SELECT skill._onlookers())::text[])
        ) AS first_contender_at,
        max(forecast_at) FILTER (WHERE forecast_at < answered_at) AS last_at,
        min(opened_at) AS opened_at,
        min(closes_at) AS closes_at,
        min(answered_at) AS answered_at,
        min(resolved_at) FILTER (WHERE NOT is_open) AS resolved_at
    FROM skill._forecasts()
    WHERE is_open IS NOT NULL
    GROUP BY
        question, question_id, fault, options, winners, ruled_out, unknown_from, is_sound, is_dated
),

-- Each fact comes from the sound rows, and from the others only where those give none. The earliest
-- time counts. That of a void row, or of a ruled-out option, is a last resort.
dated AS (
    SELECT
        *,
        coalesce(min(closes_at) FILTER (WHERE is_sound) OVER same, min(closes_at) OVER same)
            AS closes,
        coalesce(
            min(answered_at) FILTER (WHERE is_sound) OVER same, min(answered_at) OVER same,
            min(resolved_at) FILTER (WHERE is_sound) OVER same, min(resolved_at) OVER same
        ) AS resolves,
        is_sound
        OR NOT bool_or(is_sound AND num_nonnulls(some_yes, winners) > 0) OVER same AS tells_outcome,
        options IS NULL AND question_id IS NOT NULL
        AND bool_or(is_sound AND options IS NOT NULL) OVER (PARTITION BY question_id)
            AS lacks_option
    FROM accounts
    WINDOW same AS (PARTITION BY question_id, question)
),

timed AS (
    SELECT
        *,
        least(closes, resolves, 'infinity') AS ends,
        fault IS NULL AND NOT skill._could_know(unknown_from, resolves) AS can_count
    FROM dated
),

facts AS (
    SELECT
        question,
        question_id,
        closes,
        resolves,
        lacks_option,
        coalesce(min(topic) FILTER (WHERE is_sound), min(topic)) AS topic,
        coalesce(min(event) FILTER (WHERE is_sound), min(event)) AS event,
        coalesce(min(opened_at) FILTER (WHERE is_sound), min(opened_at)) AS opened_at,
        nullif(coalesce(
            min(first_contender_at) FILTER (
                WHERE can_count AND (first_contender_at < ends OR NOT is_dated)
            ),
            min(first_at) FILTER (WHERE can_count AND (first_at < ends OR NOT is_dated)),
            min(first_at) FILTER (WHERE fault IS NULL)
        ), 'infinity') AS first_at,
        count(options) > 0 AS is_choice,
        bool_or(some_open) AS some_open,
        bool_and(all_open) AS all_open,
        bool_or(some_yes) FILTER (WHERE tells_outcome) AS some_yes,
        bool_and(all_yes) FILTER (WHERE tells_outcome) AS all_yes,
        bool_or(fault = 'void') AS is_void,
        bool_or(fault = 'bad_probability') IS TRUE AS has_bad_probability,
        (max(last_at) FILTER (WHERE is_sound) >= resolves) IS TRUE AS is_asked_again,
        skill._union(jsonb_agg(winners) FILTER (WHERE tells_outcome AND winners IS NOT NULL))
            AS claimed,
        max(cardinality(winners)) FILTER (WHERE tells_outcome) AS most_claimed,
        skill._union(jsonb_agg(ruled_out) FILTER (WHERE ruled_out IS NOT NULL)) AS ruled_out,
        skill._union(jsonb_agg(ruled_out) FILTER (
            WHERE tells_outcome AND ruled_out IS NOT NULL
            AND (fault IN ('void', 'bad_outcome')) IS NOT TRUE
        )) AS losers,
        -- A forecast that cannot count adds no option, but may tell the winner.
        skill._union(jsonb_agg(
            CASE WHEN tells_outcome THEN winners END
            || CASE WHEN fault IS NULL AND (first_at < ends OR NOT is_dated) THEN options END
        ) FILTER (WHERE options IS NOT NULL)) AS options
    FROM timed
    GROUP BY question, question_id, closes, resolves, lacks_option
),

-- The rows of a forecast that is older than the winning option may say that the catch-all won.
won AS (
    SELECT
        *,
        CASE
            WHEN most_claimed = 1 AND cardinality(claimed) = 2
                THEN array_remove(claimed, skill._catch_all(claimed))
            ELSE claimed
        END AS winners
    FROM facts
)

SELECT
    question,
    question_id,
    topic,
    event,
    -- An option that is ruled out leaves its question open.
    CASE
        WHEN is_choice THEN winners IS NOT NULL OR NOT some_open
        ELSE lacks_option OR NOT all_open
    END AS is_resolved,
    CASE
        WHEN lacks_option THEN 'no_option'
        WHEN cardinality(winners) > 1 THEN 'several_winners'
        WHEN some_yes <> all_yes OR winners && losers THEN 'conflicting_outcome'
        WHEN some_yes IS NOT NULL OR winners IS NOT NULL THEN NULL
        WHEN is_choice THEN 'no_winner'
        WHEN is_void THEN 'void'
        ELSE 'bad_outcome'
    END AS fault,
    CASE WHEN some_yes = all_yes THEN some_yes END AS outcome,
    opened_at,
    first_at,
    closes AS closes_at,
    resolves AS resolved_at,
    options,
    winners[1] AS winner,
    ruled_out,
    has_bad_probability,
    is_asked_again
FROM won;

COMMENT ON VIEW skill._questions IS
'One row for each question, with the one truth that all of its forecasts are held to. Once it is
resolved, a fault says why it counts for nobody. first_at is the time of the first forecast that can
count; that of a reference only if nobody else answers. is_asked_again tells of a forecast made
after the resolution, whose own row has a later one.';
