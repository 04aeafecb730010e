CREATE OR REPLACE VIEW skill._weights AS
SELECT
    is_series,
    series,
    forecaster,
    coalesce(
        merit / nullif(sum(merit) OVER members, 0), 1::float8 / count(*) OVER members
    ) AS weight
FROM skill._seats
WINDOW members AS (PARTITION BY series);

COMMENT ON VIEW skill._weights IS
'Members by their share of the merit, or equally if none has any.';
