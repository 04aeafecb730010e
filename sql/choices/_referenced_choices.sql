CREATE OR REPLACE FUNCTION skill._referenced_choices(
    reference text DEFAULT NULL,
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    apart_by text DEFAULT NULL,
    fewest integer DEFAULT NULL
)
RETURNS TABLE (
    row_serial numeric,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    forecast_at timestamptz,
    resolved_at timestamptz,
    loss float8,
    time_covered float8,
    reference_loss float8,
    choice skill._choice
)
-- In a parallel worker, it could start none of its own.
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := (SELECT p FROM skill.policy AS p);
    chosen text := coalesce(reference, policy.reference);
    counting text := coalesce(forecast, policy.forecast);
BEGIN
    IF NOT skill._has_choices() THEN
        RETURN;
    ELSIF chosen = 'known' THEN
        RETURN QUERY SELECT * FROM skill._known_choices(counting, lead_days);
        RETURN;
    END IF;

    RETURN QUERY
    WITH sliced AS (
        SELECT
            r.*, (choice).question, (choice).family, (choice).answer,
            CASE chosen WHEN 'own' THEN r.forecaster ELSE '' END COLLATE "C" AS whose,
            CASE
                WHEN apart_by = 'topic' THEN quote_nullable(topic)
                WHEN apart_by = 'fresh' AND chosen = 'own' THEN skill._is_fresh(
                    coalesce(resolved_at, forecast_at), row_serial,
                    s.reinstated, s.fresh_after, s.fresh_after_row)::text
                ELSE ''
            END COLLATE "C" AS part
        FROM skill._scored(counting, lead_days, choices => TRUE) AS r
        LEFT JOIN skill._fresh_starts AS s ON s.forecaster = r.forecaster AND s.series = ''
        WHERE skill._in_slice(resolved_at, topic, since, until, only_topic)
    ),
    counts AS (
        SELECT
            *, count(*) OVER same_answer AS alike,
            question IS DISTINCT FROM lag(question) OVER same_answer AS is_another
        FROM sliced
        WINDOW same_answer AS (
            PARTITION BY family, whose, part, answer ORDER BY question
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    )
    SELECT
        row_serial, forecaster, question_id, topic, probability, forecast_at, resolved_at,
        loss, time_covered,
        skill._base_rate_loss(
            alike, count(*) OVER same_family, sum(alike::float8) OVER same_family, (choice).options,
            count(*) FILTER (WHERE is_another) OVER same_family
                >= coalesce(fewest, policy.min_questions)),
        choice
    FROM counts
    WINDOW same_family AS (PARTITION BY family, whose, part);
END
$$;

COMMENT ON FUNCTION skill._referenced_choices IS
'Scored choice questions, each with its reference''s loss. own and pooled take their rates from that
slice, and apart for each topic, or for what is fresh, if apart_by says so.';
