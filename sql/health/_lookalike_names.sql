CREATE OR REPLACE VIEW skill._lookalike_names AS
-- Not skill._names: a name that has been corrected lives on in the standings.
WITH in_use AS (
    SELECT forecaster FROM skill._forecasts()
    GROUP BY forecaster
    UNION
    SELECT forecaster FROM skill._series_forecasts()
    GROUP BY forecaster
    UNION
    SELECT forecaster FROM skill._series_quantiles()
    GROUP BY forecaster
)

SELECT
    1 AS amount,
    string_agg(to_json(forecaster)::text, ' and ' ORDER BY forecaster COLLATE "C") AS finding
FROM in_use
GROUP BY skill._name_key(forecaster)
HAVING count(*) FILTER (WHERE skill._is_named(forecaster)) > 1;

COMMENT ON VIEW skill._lookalike_names IS 'Sets of names that differ only in case or spaces.';
