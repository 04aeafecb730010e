CREATE OR REPLACE FUNCTION skill._is_usable(
    probability float8, forecast_at timestamptz, resolved_at timestamptz, closes_at timestamptz
)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN skill._bad_value(probability, has_outcome => TRUE) IS NULL
AND (forecast_at < least(resolved_at, closes_at)) IS NOT FALSE
AND NOT skill._is_future(forecast_at);

COMMENT ON FUNCTION skill._is_usable IS
'Whether a forecast could be published, which takes no outcome to tell.';
