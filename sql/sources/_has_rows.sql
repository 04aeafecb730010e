CREATE OR REPLACE FUNCTION skill._has_rows(name text)
RETURNS boolean
LANGUAGE plpgsql STABLE STRICT
SET row_security = on
AS $$
BEGIN
    RETURN EXISTS (SELECT FROM skill.series_forecast WHERE forecaster = name)
        OR EXISTS (SELECT FROM skill.series_quantile WHERE forecaster = name)
        OR EXISTS (SELECT FROM skill._host_rows() WHERE forecaster = name);
END
$$;

COMMENT ON FUNCTION skill._has_rows IS 'Whether the caller can see any forecast by that source.';

GRANT EXECUTE ON FUNCTION skill._has_rows TO public;
