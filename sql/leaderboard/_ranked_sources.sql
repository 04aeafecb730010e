CREATE OR REPLACE FUNCTION skill._ranked_sources()
RETURNS text[]
LANGUAGE sql STABLE
AS $$
    SELECT ARRAY(SELECT forecaster FROM skill.leaderboard_for() WHERE rank IS NOT NULL)
$$;

COMMENT ON FUNCTION skill._ranked_sources IS
'Who has a live rank. Asked in a subquery, it costs nothing until a row needs the answer.';
