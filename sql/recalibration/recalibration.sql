CREATE OR REPLACE FUNCTION skill.recalibration(forecaster text)
RETURNS TABLE (
    n bigint,
    slope float8,
    slope_low float8,
    slope_high float8,
    shift float8,
    diagnosis text,
    recalibrated_skill float8,
    skill float8,
    lean float8,
    lean_low float8,
    lean_high float8
)
LANGUAGE sql STABLE
AS $$
    SELECT skill._require_source(forecaster);

    SELECT
        coalesce(n, 0), slope, slope_low, slope_high, shift, diagnosis, recalibrated_skill, skill,
        lean, lean_low, lean_high
    FROM (VALUES (1)) AS always
    LEFT JOIN skill._recalibrations(skill._amended_policy('{}'), ARRAY[recalibration.forecaster])
        AS r ON TRUE;
$$;

COMMENT ON FUNCTION skill.recalibration IS
'One row: the logistic regression of the outcomes of a source''s n yes/no questions on its log odds.
Give slope and shift to skill.recalibrated. lean is its mean probability less the share of YES.
diagnosis is inverted, overconfident, timid, leans_yes or leans_no where an interval supports that,
else calibrated, or NULL if that cannot be told. recalibrated_skill is what its skill would have
been with each forecast corrected by a fit to the questions that were due when it was made. A
reinstated source has its fresh record here, in skill too.';
