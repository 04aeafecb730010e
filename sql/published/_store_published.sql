CREATE OR REPLACE FUNCTION skill._store_published(
    questions text[], probabilities float8[], members bigint[]
)
RETURNS bigint
LANGUAGE sql
-- The host is read by the caller, so that no one else's code runs with the owner's rights.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
    SELECT skill._require_right('publish', 'UPDATE', 'skill._publishing');

    -- With now(), a transaction that began long ago could date a figure back.
    INSERT INTO skill._published (question_id, probability, members, published_at)
    SELECT *, (SELECT clock_timestamp()) FROM unnest(questions, probabilities, members);

    SELECT coalesce(cardinality(questions), 0);
$$;

COMMENT ON FUNCTION skill._store_published IS 'Appends figures, at the server''s time.';

REVOKE ALL ON FUNCTION skill._store_published FROM public;
