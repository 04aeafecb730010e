CREATE OR REPLACE FUNCTION skill._reference_loss(
    n float8, yes float8, rate float8, given float8 DEFAULT NULL
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(given, 0) + coalesce(
    yes * skill.brier_loss(rate, TRUE) + (n - yes) * skill.brier_loss(rate, FALSE), 0
);

COMMENT ON FUNCTION skill._reference_loss IS
'The total loss of saying that rate, if any, on n yes/no questions, of which so many resolved YES,
and that of the rows which came with their reference''s loss.';
