CREATE OR REPLACE FUNCTION skill._packed_questions(policy skill.policy)
RETURNS bytea
LANGUAGE sql STABLE
AS $$
    WITH numbered AS (
        SELECT
            *, dense_rank() OVER (ORDER BY options)::integer AS family,
            dense_rank() OVER (ORDER BY options, winner)::integer AS answer,
            is_asked_again AND fault IN ('conflicting_outcome', 'several_winners') AS is_reused
        FROM skill._lives(policy)
    )
    SELECT coalesce(string_agg(
        boolsend(question_id IS NOT NULL) || boolsend(is_resolved AND is_due)
        || boolsend(outcome IS NOT FALSE)
        || timestamptz_send(coalesce(to_timestamp(opens), '-infinity'))
        || timestamptz_send(coalesce(to_timestamp(closes), '-infinity'))
        || timestamptz_send(to_timestamp(ends))
        || timestamptz_send(coalesce(due_at, '-infinity'))
        || float8send(coalesce(guessed_life, 0)) || boolsend(has_stand_in_close AND is_resolved)
        || int4send(coalesce(event, 0))
        || int4send(coalesce(array_position(options, winner), 0))
        || int4send(coalesce(cardinality(options), 0))
        || int4send(family) || int4send(answer) || int4send(number)
        || boolsend(is_catch_all IS NOT NULL) || boolsend(is_catch_all IS TRUE),
        '' ORDER BY number
    ), '')
    FROM numbered
    HAVING skill._require_one_round(
        count(*) FILTER (WHERE is_reused), count(*) FILTER (WHERE is_resolved),
        min(question_id COLLATE "C") FILTER (WHERE is_reused))
$$;

COMMENT ON FUNCTION skill._packed_questions IS
'All questions by number. The layout is QUESTION in forecast_skill.judging.scored.';
