CREATE OR REPLACE VIEW skill._option_spans AS
SELECT
    s.forecaster,
    s.number,
    s.copy,
    s.question_id,
    s.forecast_at,
    s.share,
    s.loss,
    o.option,
    s.fate = 'scored' AS is_last,
    coalesce(o.chance, s.probability) AS probability,
    coalesce(o.option = s.winner, s.outcome) AS outcome
FROM skill._spans() AS s
LEFT JOIN unnest(s.options, s.chances) AS o (option, chance) ON TRUE
WHERE s.share > 0;

COMMENT ON VIEW skill._option_spans IS
'The spans that count, with a choice as a yes/no forecast of each option. The loss is that of the
whole forecast.';
