CREATE OR REPLACE FUNCTION skill._choice_facts(
    accounts skill._choice_account[],
    OUT options text[], OUT winner text, OUT is_catch_all boolean, OUT ruled_out text[],
    OUT reason text
)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    winners text[];
    losers text[];
    most_claimed integer;
BEGIN
    SELECT
        skill._union(jsonb_agg(a.winners) FILTER (WHERE tells_outcome)),
        max(cardinality(a.winners)) FILTER (WHERE tells_outcome),
        skill._union(jsonb_agg(a.ruled_out)),
        skill._union(jsonb_agg(a.ruled_out) FILTER (
            WHERE tells_outcome AND (a.reason IN ('void', 'bad_outcome')) IS NOT TRUE)),
        -- A forecast that cannot count adds no option, but may tell the winner.
        skill._union(jsonb_agg(
            CASE WHEN tells_outcome THEN a.winners END
            || CASE WHEN a.reason IS NULL AND is_in_time THEN a.options END))
    INTO winners, most_claimed, ruled_out, losers, options
    FROM unnest(accounts) AS a;
    PERFORM skill._require_few_options(cardinality(options));

    -- The rows of a forecast that is older than the winning option may say that the catch-all won.
    IF most_claimed = 1 AND cardinality(winners) = 2 THEN
        winners := array_remove(winners, skill._catch_all(winners));
    END IF;
    winner := winners[1];
    is_catch_all := winner = skill._catch_all(options);
    reason := CASE
        WHEN winners IS NULL THEN 'no_winner'
        WHEN cardinality(winners) > 1 THEN 'several_winners'
        WHEN winners && losers THEN 'conflicting_outcome'
    END;
END
$$;

COMMENT ON FUNCTION skill._choice_facts IS
'A choice question''s options and winner, and why it counts for nobody once it is resolved.';
