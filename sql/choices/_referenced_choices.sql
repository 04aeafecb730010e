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
LANGUAGE plpgsql STABLE PARALLEL SAFE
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
    WITH sliced AS MATERIALIZED (
        SELECT
            r.*, (choice).question, (choice).options, (choice).family, (choice).answer,
            CASE chosen WHEN 'own' THEN r.forecaster ELSE '' END COLLATE "C" AS whose,
            CASE
                WHEN apart_by = 'topic' THEN quote_nullable(topic)
                WHEN apart_by = 'fresh' AND chosen = 'own' THEN skill._is_fresh(
                    coalesce(resolved_at, forecast_at), row_serial,
                    s.reinstated, s.fresh_after, s.fresh_after_row)::text
                ELSE ''
            END COLLATE "C" AS part
        FROM skill._scored(counting, lead_days, choices => TRUE) AS r
        LEFT JOIN skill._standing AS s ON s.forecaster = r.forecaster AND s.series = ''
        WHERE skill._in_slice(resolved_at, topic, since, until, only_topic)
    ),
    answers AS (
        SELECT
            whose, part, family, answer, options, count(*) AS alike,
            CASE chosen WHEN 'own' THEN count(*) ELSE count(DISTINCT question) END AS questions
        FROM sliced
        GROUP BY whose, part, family, answer, options
    ),
    rated AS (
        SELECT whose, part, answer, skill._base_rate_loss(
            alike, sum(alike) OVER family, sum(alike * alike) OVER family, options,
            sum(questions) OVER family >= coalesce(fewest, policy.min_questions)
        ) AS reference_loss
        FROM answers
        WINDOW family AS (PARTITION BY whose, part, family)
    )
    SELECT
        row_serial, forecaster, question_id, topic, probability, forecast_at, resolved_at,
        loss, time_covered, reference_loss, choice
    FROM sliced INNER JOIN rated USING (whose, part, answer);
END
$$;

COMMENT ON FUNCTION skill._referenced_choices IS
'Scored choice questions, each with its reference''s loss. own and pooled take their rates from that
slice, and apart for each topic, or for what is fresh, if apart_by says so.';
