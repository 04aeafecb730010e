CREATE OR REPLACE VIEW skill._choice_questions AS
WITH options AS (
    SELECT
        question_id COLLATE "C" AS question_id,
        option COLLATE "C" AS option,
        bool_or(outcome) IS TRUE AS happened,
        min(resolved_at) FILTER (WHERE outcome) AS known_at
    FROM skill._forecasts()
    WHERE is_choice AND is_resolved AND NOT is_void AND question_id IS NOT NULL
    GROUP BY 1, 2
),

questions AS (
    SELECT
        question_id,
        array_agg(option ORDER BY option) AS names,
        CASE count(*) FILTER (WHERE happened)
            WHEN 1 THEN min(option) FILTER (WHERE happened)
        END AS winner,
        min(known_at) AS known_at,
        count(*) FILTER (WHERE happened) AS winners
    FROM options
    GROUP BY 1
)

SELECT
    *,
    (row_number() OVER (ORDER BY names, winner, question_id))::integer AS question,
    (dense_rank() OVER (ORDER BY names, winner))::integer AS answer,
    (dense_rank() OVER (ORDER BY names))::integer AS family
FROM questions;

COMMENT ON VIEW skill._choice_questions IS
'Each with the options that any resolved row gives it. Questions, families (the same options) and
answers (the same family and winner) are numbered from 1, and the numbers hold for one snapshot.';
