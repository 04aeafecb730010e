CREATE OR REPLACE FUNCTION skill.quantile_scores_for(
    series text DEFAULT NULL,
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    min_questions integer DEFAULT NULL,
    against text DEFAULT NULL
)
RETURNS TABLE (
    forecaster text,
    n bigint,
    wis float8,
    dispersion float8,
    overprediction float8,
    underprediction float8,
    coverage_50 float8,
    coverage_90 float8,
    relative_wis float8,
    rank bigint,
    excluded bigint,
    open bigint,
    caveat text,
    balanced_wis float8
)
LANGUAGE plpgsql STABLE
AS $$
#variable_conflict use_column
DECLARE
    fewest constant integer := skill._rank_minimum(min_questions);
BEGIN
    RETURN QUERY
    WITH models AS (SELECT * FROM skill._quantile_models(series, horizon, since, until)),
    units AS (
        SELECT relative_wis AS relative_unit, balanced_wis AS balanced_unit FROM models
        WHERE forecaster = against AND relative_wis > 0
        UNION ALL
        SELECT 1, 1 WHERE against IS NULL
    )
    SELECT
        forecaster, n, wis, dispersion, overprediction, underprediction, coverage_50, coverage_90,
        relative_wis / relative_unit,
        CASE WHEN n >= fewest AND balanced_wis IS NOT NULL THEN
            rank() OVER (ORDER BY n < fewest, skill._rank_key(balanced_wis)) END AS rank,
        excluded, open, caveat, balanced_wis / balanced_unit
    FROM models CROSS JOIN units
    ORDER BY rank, skill._rank_key(balanced_wis), forecaster COLLATE "C";

    IF NOT FOUND AND against IS NOT NULL THEN
        PERFORM skill._require_source(against);
        RAISE '"%" has no relative WIS above 0 here, so nothing can be divided by it', against
        USING ERRCODE = 'FS004', HINT = 'Choose a model that shares forecasts with the others.';
    END IF;
END
$$;

COMMENT ON FUNCTION skill.quantile_scores_for IS
'skill.quantile_scores for one series or horizon, or targets in [since, until); NULL means all. With
against, relative_wis and balanced_wis are divided by that model''s.';
