CREATE OR REPLACE FUNCTION skill._questions_to_go(n bigint, t float8, df float8, confidence float8)
RETURNS bigint
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    growth float8 := 1;
BEGIN
    -- At the same gap, t grows with the root of the record.
    WHILE NOT skill._settles(t * sqrt(growth), (df + 1) * growth - 1, confidence) LOOP
        growth := growth * 1.02;
        IF n * growth > 1e7 THEN
            RETURN NULL;
        END IF;
    END LOOP;
    RETURN ceil(n * (growth - 1));
END
$$;

COMMENT ON FUNCTION skill._questions_to_go IS
'How many questions more than n would settle that difference, within 2% of the total. 0 if it is
settled, and NULL past ten million.';
