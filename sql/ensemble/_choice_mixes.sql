CREATE OR REPLACE VIEW skill._choice_mixes AS
SELECT
    question_id,
    option,
    members,
    lowest,
    highest,
    probability / sum(probability) OVER (PARTITION BY question_id) AS probability
FROM skill._mixes(choices => TRUE);

COMMENT ON VIEW skill._choice_mixes IS 'skill._mixes of the options, scaled to a sum of 1.';
