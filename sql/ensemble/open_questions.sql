CREATE OR REPLACE VIEW skill.open_questions AS
WITH mixes AS (
    SELECT
        question_id,
        option,
        members,
        lowest,
        highest,
        probability
    FROM skill._mixes(choices => FALSE)
    UNION ALL
    SELECT * FROM skill._choice_mixes -- noqa: AM04
),

said AS (
    SELECT
        f.question_id,
        o.option,
        min(f.closes_at) AS closes_at,
        jsonb_object_agg(f.forecaster, o.chance / f.total) FILTER (WHERE f.is_valid) AS forecasts
    FROM skill._latest_offers AS f, unnest(f.options, f.chances) AS o (option, chance)
    GROUP BY f.question_id, o.option
)

SELECT
    m.question_id,
    s.closes_at,
    m.probability,
    m.members,
    m.lowest,
    m.highest,
    coalesce(s.forecasts, '{}') AS forecasts,
    m.option
FROM mixes AS m
LEFT JOIN said AS s
    ON m.question_id = s.question_id AND coalesce(m.option, '') = coalesce(s.option, '')
WHERE
    (SELECT skill._require_all_rows(current_user, in_series => FALSE))
    AND skill._require('the open questions', 'question');

COMMENT ON VIEW skill.open_questions IS
'Each open question with its figure, and what every source says. A choice has a row for each
option. Live.';
COMMENT ON COLUMN skill.open_questions.question_id IS 'It has open rows, and no outcome yet.';
COMMENT ON COLUMN skill.open_questions.closes_at IS 'Its scheduled close, if that is bound.';
COMMENT ON COLUMN skill.open_questions.probability IS
'The figure to publish, as in skill.ensemble_forecast; NULL if nobody who is heard has answered.';
COMMENT ON COLUMN skill.open_questions.members IS 'How many forecasts that figure is made from.';
COMMENT ON COLUMN skill.open_questions.lowest IS 'The lowest of those forecasts.';
COMMENT ON COLUMN skill.open_questions.highest IS 'The highest of those forecasts.';
COMMENT ON COLUMN skill.open_questions.forecasts IS
'The latest valid probability of each source by its name, whether the source is heard or not.';
COMMENT ON COLUMN skill.open_questions.option IS 'Of a choice; NULL for a yes/no question.';
