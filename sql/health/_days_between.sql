CREATE OR REPLACE FUNCTION skill._days_between(earlier timestamptz, later timestamptz)
RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (date_part('epoch', later) - date_part('epoch', earlier)) / 86400;

COMMENT ON FUNCTION skill._days_between IS 'Unlike an interval, this cannot overflow.';
