CREATE OR REPLACE FUNCTION skill._require_few_pairs(questions bigint[])
RETURNS void
LANGUAGE plpgsql IMMUTABLE
AS $$
DECLARE
    most_sources constant integer := 100;
    most_differences constant bigint := 20000000;
    -- A source shares at most its own questions with each one that has more.
    differences constant numeric := (
        SELECT coalesce(sum(n * longer), 0)
        FROM (
            SELECT n, row_number() OVER (ORDER BY n DESC) - 1 AS longer FROM unnest(questions) AS n
        ) AS sources);
BEGIN
    IF cardinality(questions) > most_sources OR differences > most_differences THEN
        RAISE 'too many pairs to compare: % sources, with up to % shared questions over all pairs',
            cardinality(questions), differences
        USING ERRCODE = 'program_limit_exceeded', HINT = format(
            'The limits are %s and %s. Choose sources: skill.head_to_head_for(ARRAY[...])',
            most_sources, most_differences);
    END IF;
END
$$;

COMMENT ON FUNCTION skill._require_few_pairs IS
'Raises an error if sources with those numbers of questions are too many to compare in pairs.';
