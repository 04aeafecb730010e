-- The planner believes a function's PARALLEL label, whatever the function reads. A view or a policy
-- can call the host's own code, which may fail in a parallel query, and can change without our
-- knowing. So no file labels a function that reads forecasts: this does, for plain tables only.
CREATE OR REPLACE FUNCTION skill._allow_parallel()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    host constant regclass := to_regclass(skill._bound('table'));
    is_plain constant boolean := host IS NOT NULL AND NOT EXISTS (
        SELECT FROM pg_class
        WHERE oid IN (host, 'skill.series_forecast'::regclass, 'skill.series_quantile'::regclass)
            AND (relkind = 'v' OR relrowsecurity));
    name text;
    label text;
BEGIN
    FOR name, label IN
        SELECT unnest(ARRAY[
            '_host_rows', '_has_rows', '_cutoffs', '_version_runs', '_mostly_percent',
            '_overlaid', '_completed', '_facts', '_heard', '_offers', '_mixes',
            '_series_forecasts', '_series_facts', '_point_slack', '_met_forecasts', '_series_rows',
            '_series_records', '_series_losses', '_series_horizons', '_shared_horizons',
            '_series_quantiles', '_quantile_slack', '_nowcast_steps']), 'SAFE'
        UNION ALL
        SELECT '_facts_of', 'RESTRICTED'
    LOOP
        EXECUTE format('ALTER FUNCTION skill.%I PARALLEL %s',
            name, CASE WHEN is_plain THEN label ELSE 'UNSAFE' END);
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._allow_parallel IS
'Lets parallel queries read the forecasts, unless that could run code of the host''s.';

REVOKE ALL ON FUNCTION skill._allow_parallel FROM public;
