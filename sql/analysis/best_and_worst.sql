CREATE OR REPLACE FUNCTION skill.best_and_worst(forecaster text, top integer DEFAULT 5)
RETURNS TABLE (
    side text,
    question_id text,
    topic text,
    resolved_at timestamptz,
    probability float8,
    outcome boolean,
    loss float8,
    reference_loss float8,
    gain float8,
    skill_gain float8,
    option text
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    source text := forecaster;
    policy skill.policy := skill._amended_policy('{}');
BEGIN
    PERFORM skill._require_source(source);
    IF (top >= 1) IS NOT TRUE THEN
        RAISE 'top must be 1 or more, not %', top USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    WITH gains AS (
        SELECT
            (facts).question_id, (facts).topic, (facts).resolved_at, (facts).winner AS option,
            probability, outcome, loss,
            reference_loss, ranked_reference - ranked_loss AS gain,
            (ranked_reference - ranked_loss) / nullif(sum(ranked_reference) OVER (), 0)
                AS skill_gain
        FROM skill._scored(policy, sources => ARRAY[source])
        INNER JOIN skill._questions(policy) USING (number)
    ),
    placed AS (
        SELECT *, row_number() OVER (
            PARTITION BY gain > 0
            ORDER BY skill._rank_key(abs(gain)) DESC, question_id COLLATE "C", resolved_at
        ) AS place
        FROM gains
        WHERE skill._rank_key(gain) <> 0
    )
    SELECT
        CASE WHEN gain > 0 THEN 'best' ELSE 'worst' END,
        question_id, topic, resolved_at, probability, outcome, loss, reference_loss,
        gain, skill_gain, option
    FROM placed
    WHERE place <= top
    ORDER BY 1, place;
END
$$;

COMMENT ON FUNCTION skill.best_and_worst IS
'The questions on which a source gained most on the reference, and those on which it lost most.
gain is reference_loss - loss, times the time covered. Over all its questions, skill_gain adds up to
the source''s skill.
Of a choice question, option is the one that happened, and probability what it was given.';
