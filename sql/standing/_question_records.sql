CREATE OR REPLACE FUNCTION skill._question_records(forecast text, lead_days integer)
RETURNS TABLE (forecaster text, questions bytea, ordered boolean, with_choices boolean)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
AS $$
#variable_conflict use_column
DECLARE
    has_choices boolean := skill._has_choices();
    shortcut skill._shortcut := (SELECT skill._find_shortcut(forecast));
BEGIN
    RETURN QUERY
    SELECT
        forecaster,
        string_agg(
            packed, ''::bytea
            ORDER BY at NULLS FIRST, serial NULLS FIRST, question_id COLLATE "C", packed),
        bool_or(at IS NOT NULL OR serial IS NOT NULL),
        has_choices
    FROM (
        SELECT
            r.forecaster COLLATE "C",
            question_id,
            at,
            CASE WHEN at IS NULL OR question_id IS NULL THEN row_serial END AS serial,
            -- The layout is ROW, or one of its longer forms, in forecast_skill.judging.questions.
            float8send(time_covered * loss)
            || timestamptz_send(coalesce(forecast_at, '-infinity'))
            || timestamptz_send(coalesce(resolved_at, '-infinity'))
            || CASE
                WHEN has_choices THEN
                    boolsend(outcome IS NOT FALSE) || boolsend(fresh) || float8send(gap)
                    || float8send(probability) || skill._packed(choice)
                WHEN forecast = 'average' THEN
                    boolsend(outcome) || boolsend(fresh) || float8send(gap)
                    || float8send(probability)
                ELSE boolsend(outcome) || boolsend(fresh)
            END AS packed
        -- Under any reference: the check works out its loss for less.
        FROM skill._scored(forecast, lead_days, shortcut, nullif(has_choices, TRUE)) AS r
        LEFT JOIN skill._fresh_starts AS s ON s.forecaster = r.forecaster AND s.series = '',
        LATERAL (SELECT coalesce(resolved_at, forecast_at) AS at) AS dated,
        LATERAL (
            SELECT
                skill._is_fresh(at, row_serial, reinstated, fresh_after, fresh_after_row) AS fresh,
                1 - time_covered AS gap
        ) AS derived
        -- Sorting here leaves the packing to parallel workers.
        ORDER BY 1
    ) AS questions
    GROUP BY forecaster
    ORDER BY count(*);
END
$$;

COMMENT ON FUNCTION skill._question_records IS
'Each source''s scored questions, oldest first, packed; ordered says whether any row has an age.
Short records come first, so that those of equal length can share their resampling weights.';
