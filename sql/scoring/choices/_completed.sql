CREATE OR REPLACE FUNCTION skill._completed(unordered skill._choice_instants[])
RETURNS skill._choice_instants[]
LANGUAGE plpgsql IMMUTABLE
AS $$
DECLARE
    instants skill._choice_instants[] := ARRAY(
        SELECT i FROM unnest(unordered) AS i WHERE (reason <> 'bad_sum') IS NOT TRUE
        ORDER BY forecast_at NULLS FIRST);
    this skill._choice_instants;
    next skill._choice_instants;
    standing skill._choice_instants;
    -- An update can arrive option by option. This is as much of one as has arrived.
    arriving skill._choice_instants;
BEGIN
    FOR place IN 1..cardinality(instants) LOOP
        arriving := skill._overlaid(instants[place], arriving);
        this := CASE
            WHEN skill._sums_to_one(arriving.total) OR standing.withdrawn_at <= arriving.forecast_at
                THEN arriving
            ELSE skill._overlaid(arriving, standing)
        END;
        next := instants[place + 1];
        IF NOT next.options && arriving.options
            AND (arriving.total + next.total < 1 OR skill._sums_to_one(arriving.total + next.total))
            AND (next.forecast_at - this.forecast_at < '1 minute'
                OR NOT skill._sums_to_one(this.total))
        THEN
            this.reason := 'superseded';
        ELSE
            this.reason := skill._choice_reason(this.total, this.forecast_at, this.withdrawn_at);
            standing := this;
            arriving := NULL;
        END IF;
        instants[place] := this;
    END LOOP;
    RETURN instants || ARRAY(SELECT i FROM unnest(unordered) AS i WHERE reason <> 'bad_sum');
END
$$;

COMMENT ON FUNCTION skill._completed IS
'One source''s rows on one question. Those that do not sum to 1 by themselves update just the
options that they name, and the others stand. An update in parts counts from its last part.';
