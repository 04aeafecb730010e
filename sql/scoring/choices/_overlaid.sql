CREATE OR REPLACE FUNCTION skill._overlaid(
    newer skill._choice_instants, older skill._choice_instants
)
RETURNS skill._choice_instants
LANGUAGE plpgsql IMMUTABLE
AS $$
DECLARE
    chance float8;
BEGIN
    FOR place IN 1..coalesce(cardinality(older.options), 0) LOOP
        CONTINUE WHEN older.options[place] = ANY (newer.options);
        chance := coalesce(skill._flushed(older.probabilities[place]), 0);
        newer.options := newer.options || older.options[place];
        newer.probabilities := newer.probabilities || older.probabilities[place];
        newer.total := newer.total + chance;
        newer.squares := newer.squares + chance * chance;
    END LOOP;
    RETURN newer;
END
$$;

COMMENT ON FUNCTION skill._overlaid IS
'The newer choice forecast, with the older one''s probabilities for the options that it lacks.';
