CREATE OR REPLACE VIEW skill._weights AS
WITH strengths AS (
    SELECT
        *,
        CASE
            WHEN is_series OR (SELECT p.ensemble = 'weighted' FROM skill.policy AS p) THEN merit
            WHEN copy_group IS NULL THEN exp(log_weight)
            ELSE exp(log_weight) / count(*) OVER (PARTITION BY series, copy_group, earned)
        END AS strength,
        (earned = bool_or(earned) OVER (PARTITION BY series))::integer::float8 AS heard,
        CASE WHEN is_series AND NOT pinned THEN max(trust) OVER (PARTITION BY series) ELSE 1 END
            AS kept
    FROM skill._seats
)

SELECT
    is_series,
    series,
    forecaster,
    kept * heard * coalesce(
        strength / nullif(sum(heard * strength) OVER members, 0), 1 / sum(heard) OVER members
    ) AS weight
FROM strengths
WINDOW members AS (PARTITION BY series);

COMMENT ON VIEW skill._weights IS
'Members by their share of the learned weight or else of the merit; equally if none has any. Copies
share one weight. Beside a judged member, a newcomer has none. The models of a series keep only as
much of their shares as the surest of them has earned, unless they are pinned.';
