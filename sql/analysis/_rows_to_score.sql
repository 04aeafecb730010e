CREATE OR REPLACE FUNCTION skill._rows_to_score(source text)
RETURNS TABLE (
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    resolved_at timestamptz,
    loss float8,
    gap float8,
    reference_loss float8,
    option text
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH ranked AS NOT MATERIALIZED (
        SELECT
            forecaster, question_id, topic, probability, outcome, resolved_at, loss, gap,
            reference_loss, (choice).winner
        FROM skill._ranked_rows()
    )
    -- With OR in place of UNION, one source's rows would cost a sort of everyone's.
    SELECT * FROM ranked WHERE forecaster = source
    UNION ALL
    SELECT * FROM ranked
    WHERE forecaster IS DISTINCT FROM source
        AND (source IS NULL OR (SELECT p.reference FROM skill.policy AS p) = 'pooled')
$$;

COMMENT ON FUNCTION skill._rows_to_score IS
'The rows on which a source''s skill depends: its own, or all under pooled. NULL means all.';
