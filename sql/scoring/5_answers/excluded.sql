CREATE OR REPLACE VIEW skill.excluded AS
WITH answers AS (
    SELECT
        fingerprint,
        forecaster,
        states_outcome
    FROM skill._answers()
    WHERE states_outcome OR NOT reasons <@ '{open,other_status}'
),

batches AS (
    SELECT array_agg(q) AS batch FROM skill._questions() AS q
    WHERE q.fingerprint IN (SELECT a.fingerprint FROM answers AS a)
    GROUP BY q.batch
)

SELECT
    e.forecaster,
    e.question_id,
    e.probability,
    e.outcome,
    e.forecast_at,
    e.resolved_at,
    coalesce(e.reason, 'states_outcome') AS reason,
    e.topic,
    e.row_key,
    e.option
FROM batches AS b, skill._exclusions(b.batch) AS e
WHERE e.reason IS NOT NULL OR (e.fingerprint, e.forecaster) IN (
        SELECT
            a.fingerprint,
            a.forecaster
        FROM answers AS a
        WHERE a.states_outcome
    );

COMMENT ON VIEW skill.excluded IS
'Every row of a resolved question that is not behind skill.scored, and why. Live.';
COMMENT ON COLUMN skill.excluded.forecaster IS 'The source, if the row names one.';
COMMENT ON COLUMN skill.excluded.question_id IS 'The question.';
COMMENT ON COLUMN skill.excluded.probability IS 'The probability as a fraction, valid or not.';
COMMENT ON COLUMN skill.excluded.outcome IS 'Whether it happened; NULL if neither yes nor no.';
COMMENT ON COLUMN skill.excluded.forecast_at IS 'When the forecast was made.';
COMMENT ON COLUMN skill.excluded.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.excluded.reason IS 'The column of skill.coverage that counts it.';
COMMENT ON COLUMN skill.excluded.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.excluded.row_key IS 'The key of the host row.';
COMMENT ON COLUMN skill.excluded.option IS 'Its option, if it has one.';
