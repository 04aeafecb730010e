CREATE OR REPLACE FUNCTION skill._rank_minimum(min_questions integer)
RETURNS integer
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
    'min_questions', CASE min_questions WHEN 0 THEN 1 ELSE min_questions END
)))).min_questions;

COMMENT ON FUNCTION skill._rank_minimum IS
'How long a record a rank needs: as given, if that is valid, or as the policy has it.';
