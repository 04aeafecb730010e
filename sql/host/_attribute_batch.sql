CREATE OR REPLACE FUNCTION skill._attribute_batch(
    name text, condition text, part oid, first_row tid, last_row tid
)
RETURNS bigint
LANGUAGE plpgsql
SET row_security = off
AS $$
DECLARE
    named bigint;
BEGIN
    -- Waiting for one row while holding others could deadlock, with the host as the victim.
    EXECUTE format(
        E'UPDATE %1$s SET %3$I = %4$L
        WHERE %3$I IS NULL AND tableoid = $1 AND ctid = ANY (ARRAY(
            SELECT ctid FROM %1$s
            WHERE tableoid = $1 AND ctid BETWEEN $2 AND $3 AND %3$I IS NULL AND (%2$s\n)
            FOR NO KEY UPDATE SKIP LOCKED))',
        skill._bound('table'), condition, skill._bound('forecaster'), name)
    USING part, first_row, last_row;
    GET DIAGNOSTICS named = ROW_COUNT;
    RETURN named;
END
$$;

COMMENT ON FUNCTION skill._attribute_batch IS
'Names the rows in one of skill._unattributed_batches that nobody has locked, and counts them.';

REVOKE ALL ON FUNCTION skill._attribute_batch FROM public;
