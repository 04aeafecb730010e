CREATE OR REPLACE VIEW skill._packed_questions AS
WITH numbered AS (
    SELECT
        *,
        dense_rank() OVER (ORDER BY options)::integer AS family,
        dense_rank() OVER (ORDER BY options, winner)::integer AS answer
    FROM skill._lives()
)

SELECT
    string_agg(
        boolsend(question_id IS NOT NULL) || boolsend(is_resolved AND is_due)
        || boolsend(outcome IS NOT FALSE)
        || timestamptz_send(coalesce(to_timestamp(opens), '-infinity'))
        || timestamptz_send(coalesce(to_timestamp(closes), '-infinity'))
        || timestamptz_send(to_timestamp(ends))
        || timestamptz_send(coalesce(to_timestamp(lapses), '-infinity'))
        || timestamptz_send(coalesce(due_at, '-infinity'))
        || int4send(coalesce(event, 0))
        || int4send(coalesce(array_position(options, winner), 0))
        || int4send(coalesce(cardinality(options), 0))
        || int4send(family) || int4send(answer) || int4send(number),
        ''
        ORDER BY number
    ) AS questions
FROM numbered;

COMMENT ON VIEW skill._packed_questions IS
'All questions by number. The layout is QUESTION in forecast_skill.judging.scored.';
