CREATE OR REPLACE FUNCTION skill._unshared_groups(a text[], b text[])
RETURNS SETOF text
LANGUAGE sql STABLE
AS $$
    WITH seats AS (
        SELECT name, link::integer, dense_rank() OVER (ORDER BY name COLLATE "C")::integer AS source
        FROM unnest(a, b) WITH ORDINALITY AS links (one, other, link),
            unnest(ARRAY[one, other]) AS name
    ),
    linked AS MATERIALIZED (
        SELECT skill._linked_groups(
            max(source), array_agg(source ORDER BY link), array_agg(link ORDER BY link)) AS group_of
        FROM seats
    ),
    groups AS (
        SELECT array_agg(skill._visible(name) ORDER BY source) AS members, count(*) OVER () AS n
        FROM (SELECT DISTINCT name, source FROM seats) AS own
        -- Most offices are one group, and then nobody need be scored.
        WHERE (SELECT group_of[1] <> ANY (group_of) FROM linked) AND name IN (
            SELECT forecaster FROM skill._board_apart('fresh')
            WHERE part::boolean AND skill IS NOT NULL
                AND n >= (SELECT min_questions FROM skill.policy))
        GROUP BY (SELECT group_of[source] FROM linked)
    )
    SELECT format('(%s)', skill._first_five(members)) FROM groups WHERE n > 1
$$;

COMMENT ON FUNCTION skill._unshared_groups IS
'The groups of ranked sources that no chain of links from a[i] to b[i] joins, if several.';
