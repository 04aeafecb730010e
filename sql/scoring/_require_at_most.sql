CREATE OR REPLACE FUNCTION skill._require_at_most(
    amount numeric, most integer, what text, advice text
)
RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
AS $$
BEGIN
    IF amount > most THEN
        RAISE 'there are % %, and the limit is %', to_char(amount, 'FM999,999,999,999'), what,
            to_char(most, 'FM999,999,999,999')
        USING ERRCODE = 'program_limit_exceeded', HINT = advice;
    END IF;
    RETURN TRUE;
END
$$;

COMMENT ON FUNCTION skill._require_at_most IS
'Raises an error past a limit. Otherwise returns true, for a WHERE or a HAVING.';
