CREATE OR REPLACE FUNCTION skill._repeated_keys()
RETURNS SETOF bigint
LANGUAGE sql STABLE PARALLEL SAFE
-- Nearly every key is a group of its own, and sorting bare integers is faster than hashing so many.
SET enable_hashagg = off
AS $$
    SELECT key FROM skill._answer_keys GROUP BY key HAVING count(*) > 1
$$;

COMMENT ON FUNCTION skill._repeated_keys IS 'The answer keys that more than one row has.';
