CREATE OR REPLACE FUNCTION skill._option_spans(sources text[] DEFAULT NULL)
RETURNS TABLE (
    option text, probability float8, outcome boolean,
    -- As in skill._answer_spans. The loss is that of the whole forecast.
    forecaster text, number integer, copy bigint, question_id text, event integer,
    forecast_at timestamptz, share float8, loss float8, is_last boolean, due_at timestamptz
)
LANGUAGE sql STABLE
AS $$
    SELECT
        option, coalesce(chance, probability), coalesce(option = winner, outcome), forecaster,
        number, copy, question_id, event, forecast_at, share, loss, is_last, due_at
    FROM (
        SELECT *, unnest(coalesce(options, '{NULL}')) AS option, unnest(chances) AS chance
        FROM skill._answer_spans(sources => sources) WHERE share > 0
    ) AS spans
$$;

COMMENT ON FUNCTION skill._option_spans IS
'The spans that count, with a choice as a yes/no forecast of each option.';
