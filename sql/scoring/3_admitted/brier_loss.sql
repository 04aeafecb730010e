CREATE OR REPLACE FUNCTION skill.brier_loss(probability float8, outcome boolean)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN outcome THEN (1 - probability) * (1 - probability)
    WHEN outcome IS NULL THEN NULL
    -- PostgreSQL raises an error on underflow, and standard errors square the loss once more.
    WHEN probability < 1e-30::float8 THEN 0
    ELSE probability * probability
END;

COMMENT ON FUNCTION skill.brier_loss IS '(probability - outcome)^2: 0 is perfect, 1 is the worst.';
