CREATE OR REPLACE FUNCTION skill._question_lives(forecasters text[], fresh_only boolean)
RETURNS TABLE (question bytea, forecasts bytea)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    repeated bigint[] := (SELECT s.repeated FROM skill._find_shortcut('average') AS s);
    has_choices boolean := skill._has_choices();
BEGIN
    RETURN QUERY
    -- The layouts are QUESTION and FORECAST in forecast_skill.pooling.lives.
    SELECT
        timestamptz_send(min(opens_at)) || timestamptz_send(min(closes_at))
        || timestamptz_send(min(resolved_at)) || boolsend(bool_or(happened)) || int4send(f.place)
        || skill._packed((array_agg(choice) FILTER (WHERE outcome IS NULL))[1]),
        string_agg(
            int4send(wanted.place::integer - 1) || timestamptz_send(forecast_at)
            || float8send(said), '')
    FROM (
        SELECT *, 1 AS place, probability AS said, outcome AS happened
        FROM skill._spans('average', NULL, FALSE, repeated)
        UNION ALL
        SELECT c.*, o.place, o.probability, o.outcome
        FROM skill._spans('average', NULL, TRUE, NULL) AS c
        INNER JOIN skill._said AS o
            ON (o.forecaster, o.question_id, o.made) = (c.forecaster, c.question_id, c.forecast_at)
        WHERE has_choices
    ) AS f
    LEFT JOIN skill._fresh_starts AS s
        ON s.forecaster = f.forecaster AND s.series = '' AND fresh_only
    LEFT JOIN unnest(forecasters) WITH ORDINALITY AS wanted (forecaster, place)
        ON wanted.forecaster = f.forecaster AND (resolved_at <= s.fresh_after) IS NOT TRUE
    -- The ensemble uses a replaced version's forecast for as long as the new one has given none.
    WHERE fate IN ('scored', 'updated', 'replaced')
        AND question_id IS NOT NULL AND resolved_at IS NOT NULL
    GROUP BY question_id COLLATE "C", f.place
    HAVING bool_or(happened) = bool_and(happened) AND count(wanted.place) > 0
    ORDER BY min(resolved_at), question_id COLLATE "C", f.place;
END
$$;

COMMENT ON FUNCTION skill._question_lives IS
'Each question with one outcome, or each of its options, in order of resolution, and those sources''
forecasts that stood on it, packed. With fresh_only, a reinstated source starts afresh.';
