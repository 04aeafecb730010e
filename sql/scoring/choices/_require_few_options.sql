CREATE OR REPLACE FUNCTION skill._require_few_options(options bigint)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN skill._require_at_most(
    options, 2000, 'options on one question',
    'See that option is bound to the right column, or gather the long shots in a catch-all.'
);

COMMENT ON FUNCTION skill._require_few_options IS
'A forecast takes time by the square of its options, so this raises an error past their limit.';
