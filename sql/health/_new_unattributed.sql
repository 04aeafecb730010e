CREATE OR REPLACE VIEW skill._new_unattributed AS
WITH counted AS (
    SELECT
        greatest(
            count(*) FILTER (
                WHERE f.forecast_at > (SELECT i.installed_at FROM skill._installation AS i)
            ),
            count(*) - (SELECT min(c.unattributed) FROM skill._checks AS c)
        ) AS amount,
        bool_and(skill._is_blank(f.forecaster)) AS are_blank
    FROM skill._forecasts() AS f
    WHERE NOT skill._is_named(f.forecaster)
)

SELECT
    amount,
    CASE
        WHEN are_blank THEN 'a component does not sign its rows'
        ELSE 'a component signs its rows with more than 2,600 bytes, or not at all'
    END AS finding
FROM counted
WHERE amount > 0;

COMMENT ON VIEW skill._new_unattributed IS
'Rows without a source that are dated after the install, or came after the check with the fewest.';
