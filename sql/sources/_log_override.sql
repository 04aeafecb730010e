CREATE OR REPLACE FUNCTION skill._log_override(
    action text, name text, before skill._standing[], reason text
)
RETURNS SETOF skill.standing_history
LANGUAGE plpgsql
AS $$
DECLARE
    last_entry bigint := (SELECT coalesce(max(id), 0) FROM skill._history);
BEGIN
    -- A source that has no forecasts yet has no standings, and still gets its entry.
    INSERT INTO skill._history (
        forecaster, series, action, from_standing, to_standing, final, reason)
    SELECT
        name, coalesce(was.series, ''), action, was.standing,
        coalesce(s.standing, CASE
            WHEN source.kind = 'reference' THEN 'reference'
            WHEN source.retired_because IS NOT NULL THEN 'retired'
            ELSE 'unranked'
        END),
        coalesce(s.final, action = 'retire'), _log_override.reason
    FROM skill._source AS source
    LEFT JOIN unnest(before) AS was ON true
    LEFT JOIN skill._standing AS s ON s.forecaster = name AND s.series = was.series
    WHERE source.forecaster = name
    ORDER BY was.series COLLATE "C";

    RETURN QUERY SELECT * FROM skill.standing_history WHERE id > last_entry;
END
$$;

COMMENT ON FUNCTION skill._log_override IS
'Writes an override into the history, an entry for each standing, and returns those entries.';

REVOKE ALL ON FUNCTION skill._log_override FROM public;
