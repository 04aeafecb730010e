CREATE OR REPLACE FUNCTION skill._goes_by_time(forecast text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN forecast = any('{average,lead}');

COMMENT ON FUNCTION skill._goes_by_time IS
'Whether that value of the policy''s forecast asks when a forecast stood, not just for the order.';
