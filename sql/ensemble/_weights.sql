CREATE OR REPLACE VIEW skill._weights AS
WITH strengths AS (
    SELECT
        *,
        CASE
            WHEN is_series OR (SELECT p.ensemble = 'weighted' FROM skill.policy AS p) THEN merit
            ELSE exp(log_weight)
        END AS strength,
        (earned = bool_or(earned) OVER (PARTITION BY series))::integer::float8 AS heard
    FROM skill._seats
)

SELECT
    is_series,
    series,
    forecaster,
    heard * coalesce(
        strength / nullif(sum(heard * strength) OVER members, 0), 1 / sum(heard) OVER members
    ) AS weight
FROM strengths
WINDOW members AS (PARTITION BY series);

COMMENT ON VIEW skill._weights IS
'Members by their share of the learned weight or else of the merit; equally if none has any. Beside
a judged member, a newcomer has none.';
