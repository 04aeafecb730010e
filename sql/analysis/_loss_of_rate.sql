CREATE OR REPLACE FUNCTION skill._loss_of_rate(n float8, yes float8, rate float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(
    yes * skill.brier_loss(rate, TRUE) + (n - yes) * skill.brier_loss(rate, FALSE), 0
);

COMMENT ON FUNCTION skill._loss_of_rate IS
'The total loss of saying that rate, if any, on n questions, of which so many resolved YES.';
