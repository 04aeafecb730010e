CREATE OR REPLACE FUNCTION skill._tally()
RETURNS SETOF skill._tallies
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    RETURN QUERY TABLE skill._tallies;
END
$$;

COMMENT ON FUNCTION skill._tally IS
'skill._tallies as a query of its own, which can be parallel where its caller''s cannot.';
