CREATE OR REPLACE FUNCTION skill._guessed_lives(
    openings float8[], closes float8[], resolutions float8[], outcomes boolean[]
)
RETURNS TABLE (has_close boolean, life float8)
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
AS $$
    WITH lives AS NOT MATERIALIZED (
        SELECT close IS NOT NULL AS has_close, outcome, life, close - resolved AS early_by
        FROM unnest(openings, closes, resolutions, outcomes)
                AS q (opened, close, resolved, outcome),
            LATERAL (SELECT coalesce(close, resolved) - opened AS life) AS derived
        WHERE outcome IS NOT NULL AND life > 0
    ),
    -- z is below 0 if YES comes sooner. Lives that differ by seconds share a rank.
    trends AS (
        SELECT has_close, corr(rank, outcome::integer) * sqrt(count(*)) AS z
        FROM (
            SELECT has_close, outcome, rank() OVER (
                PARTITION BY has_close ORDER BY round(100 * ln(life)) ROWS CURRENT ROW)
            FROM lives
        ) AS ranked
        GROUP BY has_close
    ),
    -- A life that both outcomes have had is a schedule, whenever it resolved. The test of z
    -- only spares work: without such a trend, the last step makes no guess.
    marked AS (
        SELECT *, abs(early_by) < 60 AND bool_and(outcome) OVER alike = bool_or(outcome) OVER alike
            AS looks_cut
        FROM lives WHERE EXISTS (SELECT FROM trends WHERE abs(z) > 1.6)
        WINDOW alike AS (PARTITION BY round(life / 60))
    ),
    contrasts AS (
        SELECT
            has_close, abs(z) AS z,
            percentile_cont(0.5) WITHIN GROUP (ORDER BY life) FILTER (WHERE is_sooner) AS sooner,
            percentile_cont('{0.1,0.5,0.9}'::float8[]) WITHIN GROUP (ORDER BY life)
                FILTER (WHERE NOT is_sooner) AS later,
            -- A close is a schedule, unless an early resolution overwrites it.
            count(*) FILTER (WHERE is_sooner AND looks_cut) > greatest(
                count(*) FILTER (WHERE is_sooner) / 2.0, 10 * count(*) FILTER (WHERE early_by >= 60)
            ) AS is_overwritten
        FROM marked INNER JOIN trends USING (has_close),
            LATERAL (SELECT outcome = (z < 0)) AS derived (is_sooner)
        GROUP BY 1, 2
    )
    SELECT has_close, later[3] FROM contrasts
    WHERE z > 3 AND sooner < 0.75 * later[2] AND (is_overwritten OR NOT has_close)
        -- A new office has few NOs to go by, but they outlast its YESes clearly.
        OR z > 1.6 AND sooner < 0.75 * later[1] AND NOT has_close
$$;

COMMENT ON FUNCTION skill._guessed_lives IS
'How long the questions with a close, and those without, are taken to run, if there is a guess. "By
June?" resolves YES at once and NO in June. So where one outcome comes much sooner, and by more than
chance would have it, the lives of the other tell the schedule. Times are in seconds.';
