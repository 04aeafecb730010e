CREATE OR REPLACE FUNCTION skill.calibration(
    forecaster text, bins integer DEFAULT 10,
    since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL
)
RETURNS TABLE (
    bin integer,
    bin_low float8,
    bin_high float8,
    n bigint,
    mean_probability float8,
    observed_rate float8,
    rate_low float8,
    rate_high float8
)
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    z float8 := skill._t_critical((SELECT confidence FROM skill.policy), 'infinity');
BEGIN
    PERFORM skill._require_source(forecaster);
    PERFORM skill._require('a slice by period', 'resolved_at') WHERE num_nonnulls(since, until) > 0;

    RETURN QUERY
    SELECT
        b.bin,
        (b.bin - 1)::float8 / bins,
        b.bin::float8 / bins,
        b.n,
        b.mean_probability,
        rate,
        -- Exactly 0 and 1, so that rounding never leaves the rate outside its own interval.
        CASE WHEN rate = 0 THEN 0 ELSE (centre - margin) / (b.effective_n + z ^ 2) END,
        CASE WHEN rate = 1 THEN 1 ELSE (centre + margin) / (b.effective_n + z ^ 2) END
    FROM
        skill._bins(calibration.forecaster, bins, TRUE, since, until) AS b,
        LATERAL (SELECT b.yes / b.weight AS rate) AS observed,
        LATERAL (
            SELECT
                b.effective_n * rate + z ^ 2 / 2 AS centre,
                z * sqrt(b.effective_n * rate * (1 - rate) + z ^ 2 / 4) AS margin
        ) AS wilson
    ORDER BY b.bin;
END
$$;

COMMENT ON FUNCTION skill.calibration IS
'What a source said against how often it happened, for each bin [bin_low, bin_high) that it used.
The last bin includes 1. rate_low to rate_high is Wilson''s interval at the policy''s confidence.
Under "average", a forecast weighs as long as it stood, and n counts questions that had one there.
Each option of a choice question counts as one forecast. A period is as in skill.leaderboard_for.';
