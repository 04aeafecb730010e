CREATE OR REPLACE FUNCTION skill._subjects(names text[])
RETURNS TABLE (
    forecaster text,
    series text,
    standing text,
    reason text,
    final boolean,
    window_fired boolean,
    member_n bigint,
    cause text,
    grounds jsonb, -- Of a final retirement.
    mendable text,
    is_reference boolean,
    is_successor boolean,
    reinstated boolean,
    pinned boolean,
    final_n bigint,
    final_loss float8,
    is_retired_by_hand boolean
)
LANGUAGE sql STABLE
SET enable_nestloop = off
AS $$
    SELECT skill._require_all_rows(current_user);

    SELECT
        forecaster, series, s.standing, coalesce(s.reason, source.retired_because),
        coalesce(s.final, source.retired_because IS NOT NULL), s.window_fired IS TRUE,
        coalesce(s.member_n, 0),
        CASE WHEN s.final IS NULL AND retired_because IS NOT NULL THEN 'operator' ELSE s.cause END,
        CASE WHEN s.final THEN s.grounds END, s.mendable,
        source.kind IS NOT DISTINCT FROM 'reference',
        source.is_successor IS TRUE, s.reinstated IS TRUE, coalesce(s.pinned, source.pinned, FALSE),
        s.final_n, s.final_loss,
        coalesce(s.final AND s.final_n IS NULL, source.retired_because IS NOT NULL)
    FROM (
        SELECT forecaster, '' AS series FROM unnest(names) AS forecaster
        WHERE skill._is_named(forecaster)
        UNION
        SELECT DISTINCT forecaster, series FROM skill._series_forecasts()
        UNION
        SELECT forecaster, series FROM skill._verdicts
        UNION
        SELECT newest, series FROM skill._verdicts INNER JOIN skill._versions USING (forecaster)
    ) AS subjects
    LEFT JOIN skill._verdicts AS s USING (forecaster, series)
    LEFT JOIN skill._sources AS source USING (forecaster);
$$;

COMMENT ON FUNCTION skill._subjects IS
'All that a check judges, given the names in the host, with its state so far. An empty series stands
for the questions.';
