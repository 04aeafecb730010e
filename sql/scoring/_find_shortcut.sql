CREATE OR REPLACE FUNCTION skill._find_shortcut(forecast text)
-- One row. As a set, it is found in parallel.
RETURNS SETOF skill._shortcut
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    -- The planner and each worker get a copy of the keys.
    too_many constant integer := 500000;
    rows_per_answer float8 := (SELECT skill._rows_per_answer());
    neither boolean := rows_per_answer >= 2 AND skill._goes_by_time(forecast);
BEGIN
    -- A row that takes a shortcut is not searched for that fault.
    IF skill._has_choices() AND NOT neither THEN
        neither := EXISTS (SELECT FROM skill._resolved WHERE NOT is_choice AND fault = 'no_option');
    END IF;

    IF neither THEN
        RETURN QUERY SELECT NULL::bigint[], NULL::bigint[];
    ELSIF rows_per_answer < 2 THEN
        RETURN QUERY
        SELECT CASE WHEN count(*) < too_many THEN coalesce(array_agg(key), '{}') END, NULL::bigint[]
        FROM (
            SELECT key FROM skill._repeated_keys() AS key WHERE rows_per_answer > 1 LIMIT too_many
        ) AS repeated;
    ELSE
        RETURN QUERY
        -- skill._faultless goes by the time first, and settles ties among these.
        SELECT NULL::bigint[], CASE WHEN count(*) < too_many THEN array_agg(key) END
        FROM (
            SELECT skill._instant_key(forecaster COLLATE "C", question_id COLLATE "C", CASE forecast
                WHEN 'latest' THEN max(coalesce(forecast_at, '-infinity'))
                ELSE min(coalesce(forecast_at, '-infinity'))
            END) AS key
            FROM skill._resolved
            WHERE num_nulls(own_fault) <> 0 AND NOT is_choice AND question_id IS NOT NULL
            GROUP BY forecaster COLLATE "C", question_id COLLATE "C" LIMIT too_many
        ) AS finalists;
    END IF;
END
$$;

COMMENT ON FUNCTION skill._find_shortcut IS
'The one that suits the rows: few repeats are listed, and among many the finalists are.';
