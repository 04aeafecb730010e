CREATE OR REPLACE FUNCTION skill._offers(wanted text[] DEFAULT NULL)
RETURNS TABLE (
    question_id text,
    closes_at timestamptz,
    is_choice boolean,
    forecaster text,
    is_valid boolean, -- Whether it could be published, whoever made it.
    counts boolean, -- It is valid, and nobody of a higher priority has a valid one.
    probability float8,
    -- Of a choice: the options that are left, what it gives to each, and the sum of that.
    named text[], given float8[], total float8,
    forecast_at timestamptz, row_serial numeric, row_label text,
    -- As in skill._priorities.
    member text, age integer, merit float8, log_weight float8, copy_group integer, priority integer
)
LANGUAGE sql STABLE
AS $$
    WITH offers AS (
        SELECT
            f.question_id, q.closes_at, f.is_choice, f.forecaster, f.probability, f.forecast_at,
            f.row_serial, f.row_label, rest.named, rest.given, rest.total, p.member, p.age, p.merit,
            p.log_weight, p.copy_group,
            -- A newcomer that is admitted need not wait for a check.
            coalesce(p.priority, CASE
                WHEN (SELECT newcomers = 'admit' FROM skill.policy) THEN 2 ELSE 0
            END) AS priority,
            (
                skill._is_named(f.forecaster)
                AND CASE WHEN f.is_choice THEN rest.is_sound AND skill._sums_to_one(rest.total)
                    ELSE f.reason IS NULL END
                AND (f.forecast_at < f.withdrawn_at) IS NOT FALSE
                AND skill._late_reason(
                    f.forecast_at, CASE WHEN (choice).ruled_out IS NULL THEN f.resolved_at END,
                    q.closes_at
                ) IS NULL
                AND NOT skill._is_future(f.forecast_at)
                -- A withdrawal does not bring back the forecasts before it.
                AND bool_or(
                    f.withdrawn_at <= now() AND (f.withdrawn_at < q.closes_at) IS NOT FALSE
                    AND (f.reason IS NULL OR (f.is_choice AND f.reason <> 'withdrawn'))
                ) OVER this_and_later IS NOT TRUE
            ) IS TRUE AS is_valid
        -- Where its statistics are stale, the planner expects one open row, and would work out the
        -- other sides anew for each. It cannot loop over a FULL JOIN. A plain test would undo that.
        FROM (
            SELECT * FROM skill._forecasts
            WHERE is_open AND (wanted IS NULL OR question_id = ANY (wanted))
        ) AS f
        FULL JOIN (
            SELECT * FROM skill._facts() WHERE wanted IS NULL OR question_id = ANY (wanted)
        ) AS q ON f.question = q.question AND f.question_id = q.question_id
        FULL JOIN skill._priorities AS p ON f.forecaster = p.forecaster,
        LATERAL (
            SELECT
                array_agg(option) AS named, array_agg(chance) AS given,
                sum(chance) FILTER (WHERE chance BETWEEN 0 AND 1) AS total,
                bool_and(chance BETWEEN 0 AND 1) AND count(DISTINCT option) = count(*) AS is_sound
            FROM unnest((choice).options, (choice).probabilities) AS said (option, chance)
            WHERE f.is_choice AND (option = ANY (q.ruled_out)) IS NOT TRUE
            HAVING f.is_choice
            UNION ALL
            SELECT NULL, NULL, NULL, NULL WHERE NOT f.is_choice
        ) AS rest
        WHERE coalesce(f.is_choice = q.is_choice AND NOT q.is_resolved, FALSE)
        WINDOW this_and_later AS (
            PARTITION BY f.question_id, f.forecaster
            ORDER BY f.forecast_at DESC NULLS LAST, f.row_serial DESC, f.row_label COLLATE "C" DESC)
    )
    SELECT
        question_id, closes_at, is_choice, forecaster, is_valid,
        is_valid AND priority
            = greatest(max(priority) FILTER (WHERE is_valid) OVER (PARTITION BY question_id), 1),
        probability, named, given, total, forecast_at, row_serial, row_label,
        coalesce(member, forecaster), age, coalesce(merit, 0), coalesce(log_weight, 0), copy_group,
        priority
    FROM offers
$$;

COMMENT ON FUNCTION skill._offers IS
'Every forecast on an open question, or on those, and whether the ensemble may use it. A choice
counts whole or not at all.';
