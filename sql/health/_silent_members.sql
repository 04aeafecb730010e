CREATE OR REPLACE FUNCTION skill._silent_members(tallies skill._tallies[])
RETURNS SETOF text
LANGUAGE sql STABLE
AS $$
    WITH latest AS (
        SELECT skill._visible(v.member) AS subject, max(t.last_at) AS forecast_at
        FROM unnest(tallies) AS t
        INNER JOIN skill._seated AS v ON t.forecaster = v.forecaster AND NOT v.is_series
        WHERE v.earned AND NOT v.is_out
        GROUP BY v.member
        UNION ALL
        SELECT skill._visible(v.member) || ' on ' || skill._visible(f.series), max(f.forecast_at)
        FROM skill._series_forecasts() AS f
        INNER JOIN skill._seated AS v ON f.forecaster = v.forecaster AND f.series = v.series
        WHERE NOT skill._is_future(f.forecast_at)
        GROUP BY v.member, f.series
    )
    SELECT subject || to_char(timezone('UTC', forecast_at), ' "since" YYYY-MM-DD')
    FROM latest
    WHERE forecast_at < now() - interval '336 hours'
$$;

COMMENT ON FUNCTION skill._silent_members IS
'Members, other than newcomers, whose latest forecast in any version is more than 14 days old.';
