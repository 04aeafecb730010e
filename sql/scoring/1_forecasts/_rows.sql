CREATE OR REPLACE VIEW skill._rows AS
SELECT
    *, -- noqa: AM04
    -- A row that names no question is one by itself, and shares its facts with rows like it.
    coalesce(question_id, hash_record_extended(row(
        is_open, is_choice, outcome, topic, event, question_weight, date_part('epoch', opened_at),
        date_part('epoch', forecast_at), date_part('epoch', closes_at),
        date_part('epoch', resolved_at)
    ), 2)::text) AS question,
    (
        (is_open OR is_resolved) AND skill._is_named(forecaster) AND probability BETWEEN 0 AND 1
    ) IS TRUE AS is_sound,
    CASE
        WHEN (is_open OR is_resolved) IS NOT TRUE THEN 'other_status'
        ELSE coalesce(
                skill._own_reason(forecaster, is_void, probability, outcome IS NOT NULL OR is_open),
                CASE WHEN withdrawn_at <= forecast_at THEN 'withdrawn' END
            )
    END AS reason
FROM skill._host_rows();

COMMENT ON VIEW skill._rows IS
'Every host row, with the key of its question and its own reason not to count. A sound row has a
status that is bound, a source and a valid probability.';
