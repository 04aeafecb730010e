CREATE OR REPLACE FUNCTION skill._is_alone(forecaster text, question_id text, repeated bigint[])
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- A CASE keeps the planner from estimating each key in turn.
RETURN CASE
    WHEN repeated IS NULL THEN FALSE
    WHEN repeated = '{}' THEN TRUE
    WHEN skill._answer_key(forecaster, question_id) = any(repeated) THEN FALSE
    ELSE TRUE
END;

COMMENT ON FUNCTION skill._is_alone IS
'Whether a shortcut shows a yes/no row to be its source''s only one on its question.';
