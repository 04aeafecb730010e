CREATE OR REPLACE FUNCTION skill._late_reason(
    forecast_at timestamptz, resolved_at timestamptz, closes_at timestamptz
)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN forecast_at >= resolved_at THEN 'after_resolution'
    WHEN forecast_at >= closes_at THEN 'after_close'
END;

COMMENT ON FUNCTION skill._late_reason IS 'Why a forecast came too late, or NULL.';
