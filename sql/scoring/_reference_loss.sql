CREATE OR REPLACE FUNCTION skill._reference_loss(
    n float8, yes float8, rate float8, known_loss float8 DEFAULT NULL
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(
    known_loss, yes * skill.brier_loss(rate, TRUE) + (n - yes) * skill.brier_loss(rate, FALSE)
);

COMMENT ON FUNCTION skill._reference_loss IS
'The total loss of saying that rate on n questions, of which so many resolved YES; under the known
reference, the sum of their known_loss.';
