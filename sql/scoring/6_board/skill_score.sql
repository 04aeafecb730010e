CREATE OR REPLACE FUNCTION skill.skill_score(loss float8, reference_loss float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN reference_loss = 0 THEN NULL
    -- Rounding error must not make a source that equals its reference look worse than it.
    WHEN abs(1 - loss / reference_loss) <= 1e-9 THEN 0
    ELSE 1 - loss / reference_loss
END;

COMMENT ON FUNCTION skill.skill_score IS
'1 - loss / reference loss; 0 within 1e-9 of zero, and NULL against a perfect reference.';
