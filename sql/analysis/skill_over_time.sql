-- In SQL, since PL/pgSQL allows no argument to share its name with a column of the result.
CREATE OR REPLACE FUNCTION skill.skill_over_time(
    forecaster text DEFAULT NULL, period text DEFAULT 'month'
)
RETURNS TABLE (
    forecaster text,
    period_start date,
    n bigint,
    brier float8,
    skill float8,
    cumulative_n bigint,
    cumulative_brier float8,
    cumulative_skill float8
)
LANGUAGE sql STABLE
SET jit = off
AS $$
    SELECT skill._require_period('skill over time', period);
    SELECT skill._require_source(forecaster) WHERE forecaster IS NOT NULL;

    WITH policy AS (
        SELECT reference FROM skill._amended_policy('{}')
    ),
    periods AS (
        SELECT
            r.forecaster,
            skill._period_start(r.resolved_at, period, (SELECT skill._zone())) AS start,
            count(*) AS n,
            count(r.outcome) AS yes_or_no,
            count(*) FILTER (WHERE r.outcome) AS yes,
            sum(r.loss) AS loss,
            sum(r.gap) FILTER (WHERE r.outcome IS NOT NULL) AS gap,
            sum(r.gap * r.outcome::integer) AS gap_on_yes,
            sum(r.reference_loss) AS given_loss
        FROM skill._rows_to_score(skill_over_time.forecaster) AS r
        WHERE isfinite(r.resolved_at)
        GROUP BY 1, 2
    ),
    rated AS (
        SELECT
            p.*,
            skill._reference_rate(
                (SELECT reference FROM policy), yes_or_no, yes,
                sum(yes_or_no) OVER pool, sum(yes) OVER pool
            ) AS rate,
            skill._reference_rate(
                (SELECT reference FROM policy), sum(yes_or_no) OVER so_far, sum(yes) OVER so_far,
                sum(yes_or_no) OVER pool_so_far, sum(yes) OVER pool_so_far
            ) AS rate_so_far
        FROM periods AS p
        WINDOW
            pool AS (PARTITION BY start),
            pool_so_far AS (ORDER BY start),
            so_far AS (PARTITION BY p.forecaster ORDER BY start)
    ),
    running AS (
        SELECT
            p.forecaster, start, n,
            skill._ranked_loss(loss, gap, gap_on_yes, rate) AS loss,
            skill._reference_loss(yes_or_no, yes, rate, given_loss) AS reference_loss,
            sum(n) OVER so_far AS total_n,
            skill._ranked_loss(
                sum(loss) OVER so_far, sum(gap) OVER so_far, sum(gap_on_yes) OVER so_far,
                rate_so_far
            ) AS total_loss,
            skill._reference_loss(
                sum(yes_or_no) OVER so_far, sum(yes) OVER so_far, rate_so_far,
                sum(given_loss) OVER so_far
            ) AS total_reference_loss
        FROM rated AS p
        WINDOW so_far AS (PARTITION BY p.forecaster ORDER BY start)
    )
    SELECT
        r.forecaster, start, n, loss / n, skill.skill_score(loss, reference_loss),
        total_n::bigint, total_loss / total_n, skill.skill_score(total_loss, total_reference_loss)
    FROM running AS r
    WHERE r.forecaster = coalesce(skill_over_time.forecaster, r.forecaster)
    ORDER BY r.forecaster COLLATE "C", start;
$$;

COMMENT ON FUNCTION skill.skill_over_time IS
'Skill in each day, week, month, quarter or year of resolution, and up to its end, as
skill.leaderboard_for would give them, but a choice question keeps the reference of the whole
record. Periods are in the bound time zone. NULL means everyone.';
