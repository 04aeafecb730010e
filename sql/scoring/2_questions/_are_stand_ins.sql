CREATE OR REPLACE FUNCTION skill._are_stand_ins(ahead skill._fact_store[])
RETURNS boolean
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
AS $$
    SELECT sum(n) >= 20 AND max(n) FILTER (WHERE outcome IS NOT FALSE) <= 0.9 * sum(n)
        AND sum(n) > (SELECT count(*) FROM unnest(ahead) WHERE NOT is_resolved)
    FROM (
        SELECT outcome, count(*) AS n FROM unnest(ahead)
        WHERE is_resolved AND (reason IS NULL OR reason IN ('zero_weight', 'bad_weight'))
        GROUP BY outcome, winner
    ) AS results
$$;

COMMENT ON FUNCTION skill._are_stand_ins IS
'Whether the closes of the questions that have yet to close only stand in for "no date". Before a
true deadline, most questions are open, and nearly all the rest are YES.';
