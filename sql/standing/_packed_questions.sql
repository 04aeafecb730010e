CREATE OR REPLACE FUNCTION skill._packed_questions(policy skill.policy)
RETURNS bytea
LANGUAGE sql STABLE
AS $$
    SELECT coalesce(string_agg(
        boolsend(question_id IS NOT NULL) || boolsend(is_resolved IS TRUE AND is_due)
        || boolsend(outcome IS NOT FALSE)
        || timestamptz_send(coalesce(to_timestamp(opens), '-infinity'))
        || timestamptz_send(coalesce(to_timestamp(closes), '-infinity'))
        || timestamptz_send(to_timestamp(ends))
        || timestamptz_send(coalesce(due_at, '-infinity'))
        || float8send(coalesce(guessed_life, 0)) || boolsend(has_stand_in_close AND is_resolved)
        || float8send(coalesce(weight, 1)) || int4send(coalesce(q.event, 0))
        || int4send(coalesce(array_position(options, winner), 0))
        || int4send(coalesce(cardinality(options), 0))
        || int4send(family) || int4send(result) || int4send(number)
        || boolsend(is_catch_all IS NOT NULL) || boolsend(is_catch_all IS TRUE),
        '' ORDER BY number
    ), '')
    FROM skill._questions(policy) AS q, LATERAL (SELECT (facts).*) AS f, LATERAL (
        SELECT is_asked_again AND reason IN ('conflicting_outcome', 'several_winners')
    ) AS derived (is_reused)
    HAVING skill._require_one_round(
        count(*) FILTER (WHERE is_reused), count(*) FILTER (WHERE is_resolved),
        min(question_id COLLATE "C") FILTER (WHERE is_reused))
$$;

COMMENT ON FUNCTION skill._packed_questions IS
'All questions by number. The layout is QUESTION in forecast_skill.judging.scored.';
