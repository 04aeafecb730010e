CREATE OR REPLACE FUNCTION skill._choice_score(choice skill._choice, options text[], winner text)
RETURNS TABLE (probability float8, loss float8, chances float8[])
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        won / choice.total,
        ((choice.total - won) ^ 2 + (choice.squares - won ^ 2)) / (2 * choice.total ^ 2),
        ARRAY(
            SELECT skill._chance_of(option, meant, choice.probabilities) / choice.total
            FROM unnest(options) AS option)
    FROM (
        -- Where it gave the winner no probability, its catch-all meant the winner.
        SELECT CASE
            WHEN choice.probabilities[array_position(choice.options, winner)] IS NOT NULL
                THEN choice.options
            ELSE array_replace(
                array_replace(choice.options, winner, NULL), skill._catch_all(choice.options),
                winner)
        END AS meant
    ) AS named,
    LATERAL (SELECT skill._chance_of(winner, meant, choice.probabilities) AS won) AS said
$$;

COMMENT ON FUNCTION skill._choice_score IS
'One row: what a sound choice forecast gave the winner, its loss, and what it gave each option.';
