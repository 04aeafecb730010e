CREATE OR REPLACE FUNCTION skill._repeated_keys(forecast text)
-- One row. PostgreSQL runs a query in parallel for RETURN QUERY, and not for RETURN.
RETURNS SETOF bigint[]
LANGUAGE plpgsql STABLE
-- Sorting bare integers is twice as fast as hashing them into as many groups.
SET enable_hashagg = off
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    too_many constant integer := 50000;
    answers bigint;
    keys bigint;
BEGIN
    IF skill._goes_by_time(forecast) THEN
        RETURN NEXT NULL;
        RETURN;
    END IF;

    -- Learning that there are none takes half as long as listing none. The FILTER changes no count:
    -- without it, PostgreSQL 18 sorts whole rows in place of the keys, and spills to disk.
    SELECT
        count(question_id),
        count(DISTINCT skill._answer_key(forecaster, question_id))
            FILTER (WHERE question_id IS NOT NULL)
    INTO answers, keys
    FROM skill._forecasts() WHERE is_resolved AND NOT is_choice AND forecaster IS NOT NULL;

    IF answers > 0 AND skill._has_choices() THEN
        IF EXISTS (SELECT FROM skill._resolved WHERE NOT is_choice AND fault = 'no_option') THEN
            RETURN NEXT NULL;
            RETURN;
        END IF;
    END IF;
    IF answers = keys THEN
        RETURN NEXT '{}';
        RETURN;
    END IF;

    RETURN QUERY
    SELECT CASE WHEN count(*) < too_many THEN coalesce(array_agg(key), '{}') END
    FROM (
        SELECT skill._answer_key(forecaster, question_id) AS key
        FROM skill._forecasts()
        WHERE is_resolved AND NOT is_choice AND forecaster IS NOT NULL AND question_id IS NOT NULL
        GROUP BY 1
        HAVING count(*) > 1
        LIMIT too_many
    ) AS repeated;
END
$$;

COMMENT ON FUNCTION skill._repeated_keys IS
'The answer keys that more than one resolved yes/no row has; NULL if they are too many to be worth
listing, if every row''s time matters, or if one lacks its option. Choosing among repeats takes most
of the time of scoring, and this spares the other rows.';
