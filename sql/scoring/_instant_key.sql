CREATE OR REPLACE FUNCTION skill._instant_key(forecaster text, question_id text, made timestamptz)
RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN hashfloat8extended(
    coalesce(date_part('epoch', made), 0), skill._answer_key(forecaster, question_id)
);

COMMENT ON FUNCTION skill._instant_key IS
'A hash that the rows of one source, question and time share. In scoring, a collision only
costs time.';
