CREATE OR REPLACE FUNCTION skill._series_minimum(min_questions integer, kind text DEFAULT NULL)
RETURNS integer
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
    'series_error', kind,
    'min_questions', CASE min_questions WHEN 0 THEN 1 ELSE min_questions END
)))).min_questions;

COMMENT ON FUNCTION skill._series_minimum IS
'The forecasts that a rank needs: as given, or the policy''s. It refuses a bad number or error.';
