CREATE OR REPLACE FUNCTION skill._period_start(instant timestamptz, period text, zone text)
RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN date_trunc(period, timezone(zone, instant))::date;

COMMENT ON FUNCTION skill._period_start IS
'The first day of the period that holds an instant, in that zone.';
