CREATE OR REPLACE FUNCTION skill._store_published(
    questions text[], probabilities float8[], members bigint[], by_option jsonb[]
)
RETURNS bigint
LANGUAGE plpgsql
-- The host is read by the caller, so that no one else's code runs with the owner's rights.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    -- Taking the turn needs a right that a mere GRANT EXECUTE ON ALL FUNCTIONS does not give.
    IF NOT EXISTS (SELECT FROM skill._publishing WHERE turn = pg_current_xact_id()::text) THEN
        RAISE 'only skill.publish() may publish' USING ERRCODE = 'insufficient_privilege';
    END IF;

    -- With now(), a transaction that began long ago could date a figure back.
    INSERT INTO skill._published (question_id, probability, members, by_option, published_at)
    SELECT *, (SELECT clock_timestamp()) FROM unnest(questions, probabilities, members, by_option);
    RETURN coalesce(cardinality(questions), 0);
END
$$;

COMMENT ON FUNCTION skill._store_published IS 'Appends figures, at the server''s time.';

REVOKE ALL ON FUNCTION skill._store_published FROM public;
