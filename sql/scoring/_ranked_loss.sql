CREATE OR REPLACE FUNCTION skill._ranked_loss(
    loss float8, gap float8, gap_on_yes float8, rate float8
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN loss + skill._reference_loss(gap, gap_on_yes, rate);

COMMENT ON FUNCTION skill._ranked_loss IS
'The loss of a row of skill._ranked_rows, or of a sum of them, with the time that is not covered
scored as the reference''s rate is. The gaps are those of yes/no rows, and a NULL rate adds
nothing.';
