CREATE OR REPLACE FUNCTION skill._is_among(question text, question_id text, wanted text[])
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The second test alone would do, but only the first can use the host's index.
RETURN (question_id = any(wanted) OR question_id IS NULL) AND question = any(wanted);

COMMENT ON FUNCTION skill._is_among IS 'Whether a row belongs to one of those questions.';
