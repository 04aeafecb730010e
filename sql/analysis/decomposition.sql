CREATE OR REPLACE VIEW skill.decomposition AS
SELECT
    forecaster,
    n,
    brier,
    reliability,
    resolution,
    uncertainty,
    within_bins,
    left_out
FROM skill.decomposition_for();

COMMENT ON VIEW skill.decomposition IS
'brier = reliability - resolution + uncertainty, exactly, for every source, in ten bins. Live.';
COMMENT ON COLUMN skill.decomposition.forecaster IS 'The source.';
COMMENT ON COLUMN skill.decomposition.n IS 'Scored yes/no questions.';
COMMENT ON COLUMN skill.decomposition.brier IS 'Mean (probability - outcome)^2 in covered time.';
COMMENT ON COLUMN skill.decomposition.reliability IS 'The loss from miscalibration. 0 is best.';
COMMENT ON COLUMN skill.decomposition.resolution IS 'The gain from telling YES and NO apart.';
COMMENT ON COLUMN skill.decomposition.uncertainty IS 'The Brier of its questions'' base rate.';
COMMENT ON COLUMN skill.decomposition.within_bins IS
'The part of resolution that comes from differences inside bins. The rest is Murphy''s resolution.';
COMMENT ON COLUMN skill.decomposition.left_out IS
'Its choice questions, which are in no figure here.';
