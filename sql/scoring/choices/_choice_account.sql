CREATE OR REPLACE VIEW skill._choice_account AS
SELECT
    NULL::text[] AS options,
    NULL::text[] AS winners,
    NULL::text[] AS ruled_out,
    NULL::text AS reason,
    NULL::boolean AS is_in_time,
    NULL::boolean AS tells_outcome
WHERE FALSE;

COMMENT ON VIEW skill._choice_account IS
'The type of what like forecasts say of their choice question.';
